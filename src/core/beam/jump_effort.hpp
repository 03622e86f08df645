#pragma once

#include "core/base/maths.hpp"

namespace animac {

// How long a jump needs, beside one of a screen unit. A step rings in proportion to its size and
// less the longer it takes, so one across the screen needs only a few times as long as one across a
// joint.
inline float jump_effort(float distance) noexcept {
  return std::cbrt(std::min(distance, 2.0F)) * saturate(distance / 0.004F);
}

// For a jump of one screen unit that nothing hides.
inline constexpr float lit_jump_samples = 3;

}  // namespace animac
