#pragma once

#include <span>

#include "core/base/yield.hpp"
#include "core/rig/param_table.hpp"
#include "core/rig/texture.hpp"

namespace animac {

struct LineArt;
struct PictureMix;

// The latest note to be played.
struct PlayingNote {
  float pitch_hz = 0;  // 0 with the voice off
  float velocity = 1;
  float envelope = 1;
};

// The beam's external inputs for one frame. Anything may be missing or null, which means silence,
// or the rig's own picture.
struct LiveInputs {
  // For each of the rig's modulators, its input at each of the frame's samples.
  std::span<const float* const> sounds;
  // For each of the program's videos, its picture or its lines.
  std::span<const Texture* const> videos;
  std::span<const LineArt* const> lines;
  // The values of earlier moments, for echoes to draw. `echo_stride` gives their order.
  std::span<const Values> earlier;
  // The phase of the drive for a slit or a mirror at the frame's start, from 0 up to 1.
  double drive_turns = 0;
  // At the frame's start, by the tape if one is playing.
  double time_s = 0;
  PlayingNote note;
  // During a transition between the pieces of a show.
  const PictureMix* mix = nullptr;
  Yield yield{};
};

}  // namespace animac
