#pragma once

#include <glm/vec2.hpp>

#include "core/base/maths.hpp"

namespace animac {

// The cosine and the sine of a number of turns, to within 4e-7, in a form that can be vectorised.
// They are found from the half angle, by Taylor's series. No turn gives exactly (1, 0).
inline glm::vec2 heading_of(float turns) noexcept {
  constexpr float rounder = 0x1.8p23F;  // adding it drops the fraction
  const float half = pi * (turns - ((turns + rounder) - rounder));
  float sin = 1, cos = 1;
  for (const float n : {11.0F, 9.0F, 7.0F, 5.0F, 3.0F}) {
    sin = 1 - half * half * (1 / (n * (n - 1))) * sin;
    cos = 1 - half * half * (1 / (n * (n + 1))) * cos;
  }
  sin *= half;
  cos = 1 - half * half / 2 * cos;
  return {1 - 2 * sin * sin, 2 * sin * cos};
}

// The same at one sample of a steady rotation. Whole turns are dropped in double precision.
inline glm::vec2 heading_after(double start, double turns_per_sample, std::size_t sample) noexcept {
  constexpr double rounder = 0x1.8p52;
  const double turns = start + turns_per_sample * static_cast<int>(sample);
  return heading_of(static_cast<float>(turns - ((turns + rounder) - rounder)));
}

}  // namespace animac
