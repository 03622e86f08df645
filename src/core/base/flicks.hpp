#pragma once

#include <cmath>
#include <cstdint>

namespace animac {

// Time as an integer. Every usual sample period and frame period is a whole number of flicks, so a
// frame's position among the samples survives being stored and moved.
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

// A time in samples, on a grid coarse enough to absorb the rounding to flicks. Frames that last a
// whole number of samples then repeat bit for bit, and so does a take that is shifted by whole
// samples.
inline double in_samples(Flicks time, double rate_hz) noexcept {
  constexpr std::int64_t grid = 1024;
  const std::int64_t rate = std::llround(rate_hz);
  const std::int64_t seconds = floor_div(time, flicks_per_s);
  const std::int64_t rest = (time - seconds * flicks_per_s) * rate;
  const std::int64_t samples = seconds * rate + rest / flicks_per_s;
  const std::int64_t steps = (rest % flicks_per_s * grid + flicks_per_s / 2) / flicks_per_s;
  return static_cast<double>(samples) + static_cast<double>(steps) / grid;
}

}  // namespace animac
