#pragma once

#include <array>
#include <span>

#include "screen/display_model.hpp"

namespace animac {

// Detects the picture's refresh rate, from 12 to 120 Hz, from the beam's path alone.
class PeriodFinder {
 public:
  // The path will have a spot every `step_s`.
  explicit PeriodFinder(double step_s);

  void follow(std::span<const BeamPoint> path) noexcept;

  // The last period detected, or else the default refresh's.
  double period_s() const noexcept { return period_s_; }

 private:
  static constexpr double cell_hz = 4000;  // or a little less
  static constexpr std::size_t lags = 336;

  void search() noexcept;

  std::size_t cell_steps_;
  double cell_s_;
  double period_s_ = 1.0 / 48;

  BeamPoint sum_;
  std::size_t steps_ = 0;
  std::array<float, 2 * lags> x_{};  // the beam's mean position in each time cell
  std::array<float, 2 * lags> y_{};
  std::size_t cells_ = 0;
};

}  // namespace animac
