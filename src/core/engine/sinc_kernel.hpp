#pragma once

#include <array>
#include <vector>

#include "core/base/maths.hpp"

namespace animac {

// Interpolates a band-limited signal between its samples.
class SincKernel {
 public:
  // `taps` is a multiple of eight. `cutoff` is a fraction of the Nyquist frequency.
  SincKernel(std::size_t taps, double cutoff);

  std::size_t taps() const noexcept { return taps_; }

  // Reads `taps` samples, and interpolates between the middle two. `share` is from 0 up to 1.
  float at(const float* samples, double share) const noexcept {
    const double place = share * phases;
    const int phase = std::min(static_cast<int>(place), phases - 1);
    const auto past = static_cast<float>(place - phase);
    const float* before = &weights_[static_cast<std::size_t>(phase) * taps_];
    const float* after = before + taps_;
    std::array<float, 8> sums{};  // independent sums, so that they vectorise
    for (std::size_t first = 0; first < taps_; first += sums.size()) {
      for (std::size_t i = 0; i < sums.size(); ++i)
        sums[i] += samples[first + i] * mix(before[first + i], after[first + i], past);
    }
    return ((sums[0] + sums[4]) + (sums[2] + sums[6])) +
           ((sums[1] + sums[5]) + (sums[3] + sums[7]));
  }

 private:
  static constexpr int phases = 128;

  std::size_t taps_;
  std::vector<float> weights_;  // a row of taps for each phase, and one more
};

}  // namespace animac
