#pragma once

#include <atomic>
#include <chrono>
#include <thread>

#include "app/live/watchdog.hpp"
#include "core/base/drift_resampler.hpp"
#include "devices/sound/device_output_stream.hpp"

namespace animac {

// Plays the audience's sound on the first two outputs of a separate device.
class MonitorOutput final : public AudioSource {
 public:
  // [stopped]
  MonitorOutput(AudioDevice device, int rate_hz, int engine_rate_hz)
      : device_(std::move(device)), rate_hz_(rate_hz), resampler_(engine_rate_hz, rate_hz) {}

  DriftResampler& resampler() noexcept { return resampler_; }
  Watchdog& watchdog() noexcept { return watchdog_; }
  const AudioDevice& device() const noexcept { return device_; }
  int rate_hz() const noexcept { return rate_hz_; }

  // [control] Opens it, unless it is open. Returns the latency from the engine to the loudspeakers.
  // Throws Error.
  double open(const DuplexInputs& inputs) {
    if (!stream_) latency_s_ = stream_.emplace(*this, device_, rate_hz_, 0, inputs).latency_s();
    return latency_s_ + DriftResampler::default_delay_s;
  }
  // [control] Once the engine has stopped. It first plays what is on its way, which ends in a fade.
  void close() noexcept {
    constexpr int most_polls = 100;  // for a card that has gone
    for (int poll = 0; stream_ && poll < most_polls && idle_s_ <= latency_s_; ++poll)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    abort();
  }
  void abort() noexcept { stream_.reset(); }

  int channels() const noexcept override { return 2; }
  void process(std::span<float> out) noexcept ANIMAC_NONBLOCKING override {
    const bool was_idle = resampler_.is_idle();
    resampler_.pull(out);
    idle_s_ = was_idle && resampler_.is_idle()
                  ? idle_s_ + static_cast<double>(out.size()) / 2 / rate_hz_
                  : 0;
    watchdog_.beat();
  }

 private:
  AudioDevice device_;
  int rate_hz_;
  DriftResampler resampler_;
  Watchdog watchdog_;
  double latency_s_ = 0;
  std::atomic<double> idle_s_{0};
  std::optional<DeviceOutputStream> stream_;
};

}  // namespace animac
