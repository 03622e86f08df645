#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <numbers>

namespace animac {

inline constexpr float pi = std::numbers::pi_v<float>;
inline constexpr float two_pi = 2 * pi;

constexpr double radians(double degrees) noexcept { return degrees * (std::numbers::pi / 180); }

// Wraps to (-180, 180]. For a difference, this is the short way round.
inline double centred_deg(double degrees) noexcept {
  if (degrees > -180 && degrees <= 180) return degrees;
  const double wrapped = std::remainder(degrees, 360.0);
  return wrapped <= -180 ? 180 : wrapped;
}

// Wraps to [0, 360).
inline double positive_deg(double degrees) noexcept {
  if (degrees >= 0 && degrees < 360) return degrees;
  const double wrapped = std::fmod(degrees, 360.0);
  return wrapped < 0 ? std::fmod(wrapped + 360, 360.0) : wrapped;
}

// Good to 7e-5 (Abramowitz and Stegun, 4.4.45), for x from -1 to 1.
inline float fast_acos(float x) noexcept {
  const float a = std::abs(x);
  const float acute =
      std::sqrt(1 - a) * (1.5707288F + a * (-0.2121144F + a * (0.074261F - a * 0.0187293F)));
  return x < 0 ? pi - acute : acute;
}

// The greater of x and 0, in a form that compilers do not turn into a branch.
template <std::floating_point Real>
Real positive_part(Real x) noexcept {
  return (x + std::abs(x)) / 2;
}

// Clamps to [0, 1]. NaN gives 0.
constexpr float saturate(float x) noexcept { return x > 0 ? std::min(x, 1.0F) : 0; }

// Clamps to ±1. NaN gives 0. Audio drivers do not clip floats.
inline float safe_sample(float value) noexcept {
  return std::min(std::max(std::isnan(value) ? 0 : value, -1.0F), 1.0F);
}

// Eases from 0 to 1 as x does, with zero slope at both ends.
constexpr float smoothstep(float x) noexcept {
  const float t = saturate(x);
  return t * t * (3 - 2 * t);
}

// The fraction that remains after `step_s` of exponential decay with this time constant.
inline double decay(double step_s, double time_constant_s) noexcept {
  return time_constant_s > 0 ? std::exp(-step_s / time_constant_s) : 0;
}

// std::lerp without its guarantees at the ends, which cost branches.
template <class T>
constexpr T mix(const T& from, const T& to, float share) noexcept {
  return from + (to - from) * share;
}

}  // namespace animac
