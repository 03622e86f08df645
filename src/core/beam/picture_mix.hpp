#pragma once

#include "core/base/transition.hpp"
#include "core/beam/live_inputs.hpp"

namespace animac {

class Beam;
class PictureMixer;

// What draws one piece's picture.
struct PictureSource {
  Beam* beam = nullptr;
  const Values* values = nullptr;
  const LiveInputs* live = nullptr;
};

// Asks the beam of the piece that is arriving for a picture of both.
struct PictureMix {
  PictureMixer* mixer = nullptr;
  TransitionKind kind = TransitionKind::cross;
  float progress = 1;
  PictureSource leaving;   // with no beam, the piece arrives out of the dark
  bool is_note = false;    // the drawing is the cycle of a note
  float whole_length = 0;  // of the frame, if the beam is given only a part of it
};

}  // namespace animac
