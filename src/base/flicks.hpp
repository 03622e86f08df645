#pragma once

#include <cmath>
#include <cstdint>

namespace animac {

// Time as a whole number. Every usual sample rate and frame rate lasts whole flicks, so a frame's
// place among the samples survives being stored and moved.
using Flicks = std::int64_t;
inline constexpr Flicks flicks_per_s = 705'600'000;

inline Flicks to_flicks(double time_s) noexcept { return std::llround(time_s * flicks_per_s); }
constexpr double to_seconds(Flicks time) noexcept {
  return static_cast<double>(time) / flicks_per_s;
}

// These round the same way on both sides of zero. The divisor is positive.
constexpr std::int64_t floor_div(std::int64_t a, std::int64_t b) noexcept {
  return a / b - (a % b < 0 ? 1 : 0);
}
constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) noexcept {
  return -floor_div(-a, b);
}

}  // namespace animac
