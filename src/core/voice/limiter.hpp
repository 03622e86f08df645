#pragma once

#include "core/base/declicker.hpp"

namespace animac {

// Keeps a stereo signal within a ceiling, with no delay. It holds its gain for longer than the
// lowest cycle, so a steady tone is turned down and not bent. Below the ceiling it changes nothing.
class Limiter {
 public:
  Limiter(double rate_hz, float ceiling) noexcept
      : ceiling_(ceiling),
        hold_samples_(static_cast<int>(0.06 * rate_hz)),
        recovery_(1 - decay(1 / rate_hz, 0.2)) {}

  StereoSample process(StereoSample sample) noexcept {
    const double gain = gain_for(sample);
    for (float& side : sample) side = static_cast<float>(side * gain);
    return sample;
  }

  double gain_for(StereoSample sample) noexcept {
    if (held_ > 0) {
      --held_;
    } else {
      gain_ += recovery_ * (1 - gain_);
    }
    if (const float peak = std::max(std::abs(sample[0]), std::abs(sample[1]));
        peak * gain_ > ceiling_) {
      gain_ = double{ceiling_} / peak;
      held_ = hold_samples_;
    }
    return gain_;
  }

 private:
  float ceiling_;
  int hold_samples_;
  double recovery_;
  double gain_ = 1;
  int held_ = 0;
};

}  // namespace animac
