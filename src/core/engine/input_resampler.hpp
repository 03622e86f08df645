#pragma once

#include <span>
#include <vector>

#include "core/base/audio_feed.hpp"
#include "core/base/drift_control.hpp"
#include "core/engine/sinc_kernel.hpp"

namespace animac {

// Resamples a device's inputs to the engine's clock, at the tape's rate. It plays slightly faster
// or slower to keep a steady reserve, and keeps a longer one after an underrun.
class InputResampler {
 public:
  static constexpr double default_reserve_s = 0.015;

  InputResampler(double rate_hz, std::size_t channels);

  // Only the first `channels` channels are processed. The number never decreases.
  void widen(std::size_t channels) noexcept;
  std::size_t width() const noexcept { return width_; }

  void process_audio(const AudioBlock& block) noexcept;

  // Fills the next frames, interleaved with all of the device's channels.
  void pull(std::span<float> out) noexcept;

 private:
  struct Channel {
    std::vector<float> samples;
    float last = 0;
    float step = 0;  // decaying offset that declicks a dropout
  };

  bool pace(std::size_t frames) noexcept;
  void forget(std::size_t frames) noexcept;

  double rate_hz_;
  SincKernel kernel_;
  std::vector<Channel> channels_;
  std::size_t width_ = 0;
  std::size_t filled_ = 0;
  double place_ = 0;  // of the kernel's first tap
  double stride_ = 0;
  DriftControl drift_{default_reserve_s, 0.2, 4};  // of what is left after a frame has been read
  bool flowing_ = false;
};

}  // namespace animac
