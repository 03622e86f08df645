#pragma once

#include <array>

namespace animac {

// A sound card's output filter: joins samples with the band-limited curve through them.
class ReconstructionFilter {
 public:
  static constexpr std::size_t oversampling = 8;
  static constexpr std::size_t latency_samples = 10;
  using Points = std::array<float, oversampling>;

  // Sets the state as if the input had always been at this level.
  void reset(float level) noexcept { history_.fill(level); }

  // Evenly spaced points of the curve, starting at the sample `latency_samples` before this one.
  Points process(float sample) noexcept;

 private:
  static constexpr std::size_t taps = 2 * latency_samples;
  using Kernel = std::array<Points, taps>;
  static const Kernel& kernel() noexcept;

  std::array<float, 2 * taps> history_{};  // held twice over, so that it reads without wrapping
  std::size_t newest_ = 0;
};

}  // namespace animac
