#pragma once

#include "core/base/transition.hpp"
#include "core/beam/beam.hpp"
#include "core/beam/effects/splicer.hpp"
#include "core/beam/morpher.hpp"

namespace animac {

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
  PictureSource leaving;  // with no beam, the piece arrives out of the dark
  bool is_note = false;   // the drawing is the cycle of a note
};

// Draws two pieces as one closed path. Adding X and Y would not lay one picture over the other, so
// all but a morph share the frame's time between the two. Like a beam, it has no memory.
class PictureMixer {
 public:
  PictureMixer(std::size_t max_samples, bool can_blank);

  // Leaves the flat picture in the samples of the arriving beam. Returns as `Beam::draw_unmixed`.
  float draw(const PictureMix& mix, const PictureSource& arriving, const FrameTiming& timing,
             float frame_length) noexcept;

 private:
  // One piece's part in the picture.
  struct Part {
    PictureSource source;
    float time = 0;   // its share of the frame, before the two are scaled to fill it
    float light = 0;  // as a share of what it has alone
    float size = 1;
    float from = 0, to = 1;  // the stretch of its path that is drawn
  };
  using Parts = std::array<Part, 2>;  // in the order of drawing

  Parts parts_for(TransitionKind kind, float share, const PictureSource& leaving,
                  const PictureSource& arriving) const noexcept;
  float splice(const Parts& parts, bool is_cut, const FrameTiming& timing, float frame_length,
               Samples& out) noexcept;

  bool can_blank_;
  effects::Splicer splicer_;
  Morpher morpher_;
};

}  // namespace animac
