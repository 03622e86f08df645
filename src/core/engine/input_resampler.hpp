#pragma once

#include <span>
#include <vector>

#include "core/base/audio_feed.hpp"
#include "core/engine/sinc_kernel.hpp"

namespace animac {

// Brings a card's inputs onto the engine's clock, at the tape's rate. It plays a shade faster or
// slower to keep a steady reserve, and keeps more after running dry.
class InputResampler {
 public:
  static constexpr double default_reserve_s = 0.015;

  InputResampler(double rate_hz, std::size_t channels);

  // It works on only the first so many channels, and never again on fewer.
  void widen(std::size_t channels) noexcept;
  std::size_t width() const noexcept { return width_; }

  void process_audio(const AudioBlock& block) noexcept;

  // Fills the next frames, which have room for all of the card's channels.
  void pull(std::span<float> out) noexcept;

 private:
  struct Channel {
    std::vector<float> samples;
    float last = 0;
    float step = 0;  // left by a break, and dying away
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
  double reserve_s_ = default_reserve_s;  // wanted, once a frame has had its sound
  double excess_s_ = 0;                   // over that, lately
  bool flowing_ = false;
};

}  // namespace animac
