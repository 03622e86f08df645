#pragma once

#include <array>

#include "core/base/maths.hpp"

namespace animac {

using StereoSample = std::array<float, 2>;

// How long sound takes to come or go without a click.
inline constexpr double declick_s = 0.005;

// Hides the breaks in a stereo stream, by a crossfade from the last sample before each.
class Declicker {
 public:
  explicit Declicker(double rate_hz) noexcept
      : step_(static_cast<float>(1 / (declick_s * rate_hz))) {}

  // The next sample does not follow on from the last.
  void mark_break() noexcept {
    held_ = last_;
    share_ = 0;
  }

  // It is a break too when the source starts or stops.
  StereoSample process(StereoSample sample, bool is_running) noexcept {
    if (is_running != was_running_) mark_break();
    was_running_ = is_running;
    if (is_fading()) {
      for (const std::size_t side : {0, 1})
        sample[side] = mix(held_[side], sample[side], smoothstep(share_));
      share_ += step_;
    }
    return last_ = sample;
  }

  bool is_fading() const noexcept { return share_ < 1; }

 private:
  float step_;
  float share_ = 1;
  bool was_running_ = false;
  StereoSample held_{}, last_{};
};

}  // namespace animac
