#pragma once

#include "core/base/maths.hpp"

namespace animac {

// Keeps a buffer between two clocks at a steady level, by reading it slightly faster or slower.
class DriftControl {
 public:
  // An error in the level dies away in about `response_s`.
  DriftControl(double target_s, double max_target_s, double response_s) noexcept
      : target_s_(target_s), max_target_s_(max_target_s), response_s_(response_s) {}

  double target_s() const noexcept { return target_s_; }

  // The factor on the nominal speed of reading.
  double speed() const noexcept {
    constexpr double max_drift = 0.002;  // three cents
    return 1 + std::clamp(excess_s_ / response_s_, -max_drift, max_drift);
  }

  void measure(double level_s, double step_s) noexcept {
    excess_s_ = std::lerp(level_s - target_s_, excess_s_, decay(step_s, 1));
  }
  void reset() noexcept { excess_s_ = 0; }
  // After an underrun.
  void raise_target() noexcept { target_s_ = std::min(1.5 * target_s_, max_target_s_); }

 private:
  double target_s_;
  double max_target_s_;
  double response_s_;
  double excess_s_ = 0;  // smoothed
};

}  // namespace animac
