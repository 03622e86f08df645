#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "core/scope/output.hpp"

namespace animac {

// Between a host's rate and the engine's. They are the same unless the host's is out of the
// engine's range, and then one is a whole multiple of the other. No picture is at its best at such
// a rate, so samples are only averaged, or joined by straight lines.
class RateConverter {
 public:
  static constexpr std::size_t max_samples = 256;  // on either side, at a time

  explicit RateConverter(double host_hz) noexcept
      : host_hz_(host_hz >= 1000 ? std::min(host_hz, 64.0 * max_rate_hz) : 1000),
        up_(static_cast<std::size_t>(std::ceil(min_rate_hz / host_hz_))),
        down_(static_cast<std::size_t>(std::ceil(host_hz_ / max_rate_hz))) {}

  double host_hz() const noexcept { return host_hz_; }
  double engine_hz() const noexcept {
    return host_hz_ * static_cast<double>(up_) / static_cast<double>(down_);
  }
  std::size_t max_host_samples() const noexcept { return max_samples / up_; }

  // The most of the engine's samples, up to these, that are a whole number of the host's.
  std::size_t whole(std::size_t engine) const noexcept { return engine / up_ * up_; }
  std::size_t host_samples(std::size_t engine) const noexcept { return engine / up_ * down_; }

  // How many of the engine's samples start within so many more of the host's, and in which of those
  // one starts.
  std::size_t engine_samples(std::size_t host) const noexcept {
    return (host * up_ + down_ - 1 - wait()) / down_;
  }
  std::size_t host_sample(std::size_t engine) const noexcept {
    return (engine * down_ + wait()) / up_;
  }

  // `last` is the channel's memory.
  void to_host(const float* engine, std::span<float> host,
               std::array<float, 2>& last) const noexcept {
    if (up_ == down_) return void(std::copy_n(engine, host.size(), host.begin()));
    for (std::size_t phase = phase_; float& sample : host) {
      if (phase == 0) last = {last[1], 0};
      for (std::size_t i = 0; phase == 0 && i < up_; ++i)
        last[1] += *engine++ / static_cast<float>(up_);
      sample =
          std::lerp(last[0], last[1], static_cast<float>(phase + 1) / static_cast<float>(down_));
      phase = (phase + 1) % down_;
    }
  }

  void advance(std::size_t host) noexcept { phase_ = (phase_ + host) % down_; }

 private:
  std::size_t wait() const noexcept { return (down_ - phase_) % down_; }

  double host_hz_;
  std::size_t up_, down_;
  std::size_t phase_ = 0;  // the host's samples since the engine's last began
};

}  // namespace animac
