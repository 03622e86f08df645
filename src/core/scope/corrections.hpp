// Small DSP units that compensate for a display's defects. Each treats every sample alike, so the
// block size cannot matter.
#pragma once

#include <span>
#include <vector>

#include "core/base/maths.hpp"

namespace animac {

// The latest samples of one signal, stored contiguously. It starts full of zeros.
class DelayLine {
 public:
  // It can look `reach` samples back from a run of up to `longest_run`.
  DelayLine(std::size_t reach, std::size_t longest_run)
      : row_(4 * reach + longest_run), reach_(reach), end_(reach) {}

  void clear() noexcept { std::ranges::fill(row_, 0.0F); }

  // Returns the stored copy of the run, with the history just before it. Valid until the next call.
  float* push(const float* run, std::size_t size) noexcept {
    if (end_ + size > row_.size()) {
      std::copy(&row_[end_ - reach_], row_.data() + end_, row_.data());
      end_ = reach_;
    }
    float* copy = row_.data() + end_;
    std::copy_n(run, size, copy);
    end_ += size;
    return copy;
  }

 private:
  std::vector<float> row_;
  std::size_t reach_;
  std::size_t end_;
};

// The signal `fraction` of the way from `at[0]` back to `at[-1]`. A cubic keeps an edge sharper
// than a straight line would. It is clamped between its neighbours, since ringing on Z would show
// as a ghost.
inline float cubic_before(const float* at, float fraction) noexcept {
  const float newer = at[0];
  const float older = at[-1];
  const float bend =
      (2 - fraction) * (at[1] - 2 * newer + older) + (1 + fraction) * (newer - 2 * older + at[-2]);
  const float curve = mix(newer, older, fraction) - fraction * (1 - fraction) / 6 * bend;
  const float low = std::min(newer, older);
  const float high = std::max(newer, older);
  return std::min(std::max(curve, low), high);
}

// Compensates for AC coupling. That is a high-pass, s / (s + w), whose inverse adds w times the
// signal's integral; but the integral of any mean grows without bound, and no output could carry
// it. So the mean is removed first and the integral leaks, both at w / 5. What is added is then w s
// / (s + w/5)^2: correct at the frame rate and above, zero at DC, and always bounded.
class DroopCompensator {
 public:
  void set_corner(double corner_hz, double rate_hz) noexcept {
    corner_ = 2 * std::numbers::pi * corner_hz / rate_hz;
    if (corner_ == 0) mean_ = integral_ = 0;
  }

  void process(std::span<float> samples) noexcept {
    if (corner_ == 0) return;
    const double leak = corner_ / 5;
    for (float& sample : samples) {
      const double in = sample + 1e-20;  // keeps silence from decaying into slow denormal numbers
      const double before = integral_;
      integral_ = (1 - leak) * integral_ + (corner_ * (in - mean_) + 1e-20);
      mean_ = (1 - leak) * mean_ + leak * in;
      sample = static_cast<float>(in + (before + integral_) / 2);  // the trapezium rule
    }
  }

 private:
  double corner_ = 0;  // radians a sample
  double mean_ = 0;
  double integral_ = 0;
};

// Limits the beam's speed, along the straight line to its target.
class SlewLimiter {
 public:
  // 0 is no limit.
  void set_step(float units_per_sample) noexcept { step_ = units_per_sample; }

  // Moves the point to the beam's limited position. Returns a gain for its light, which is 0 once
  // it lags by about the width of a line.
  float process(float& x, float& y) noexcept {
    constexpr float line_width = 0.005F;
    const float distance = std::sqrt((x - x_) * (x - x_) + (y - y_) * (y - y_));
    const float lag = std::max(distance - step_, 0.0F);
    if (lag > 0) {
      x = mix(x_, x, step_ / distance);
      y = mix(y_, y, step_ / distance);
    }
    x_ = x;
    y_ = y;
    return saturate(1 - lag / line_width);
  }

 private:
  float step_ = 0;
  float x_ = 0;
  float y_ = 0;
};

// A beam that cannot be blanked stands still while both outputs are clipped. If that lasts, this
// sends it round the border.
class CornerGuard {
 public:
  explicit CornerGuard(double rate_hz) : lap_samples_(static_cast<int>(rate_hz / 250)) {}

  // Returns whether it moved the point.
  bool process(float& x, float& y) noexcept {
    if (std::abs(x) < 1 || std::abs(y) < 1) {
      stuck_samples_ = 0;
      return false;
    }
    const int patience = lap_samples_ / 4;
    if (++stuck_samples_ <= patience) return false;
    if (stuck_samples_ > patience + lap_samples_) stuck_samples_ -= lap_samples_;
    const float sides =
        4 * static_cast<float>(stuck_samples_ - patience) / static_cast<float>(lap_samples_);
    x = std::copysign(1.0F, x) * trapezium(sides);
    y = std::copysign(1.0F, y) * trapezium(sides < 1 ? sides + 3 : sides - 1);
    return true;
  }

 private:
  // From 1 at 0 sides: falls, holds, rises and holds.
  static float trapezium(float sides) noexcept {
    return std::clamp(2 * std::abs(sides - 1.5F) - 2, -1.0F, 1.0F);
  }

  int lap_samples_;
  int stuck_samples_ = 0;
};

}  // namespace animac
