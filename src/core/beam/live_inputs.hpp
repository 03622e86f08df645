#pragma once

#include <span>

#include "core/rig/texture.hpp"

namespace animac {

// The beam's external inputs for one frame. Anything may be missing or null, which means silence,
// or the rig's own picture.
struct LiveInputs {
  // For each of the rig's modulators, its input at each of the frame's samples.
  std::span<const float* const> sounds;
  // For each of the program's videos, its picture.
  std::span<const Texture* const> videos;
  // The phase of the drive for a slit or a mirror at the frame's start, from 0 up to 1.
  double drive_turns = 0;
};

}  // namespace animac
