#pragma once

#include <atomic>
#include <chrono>
#include <thread>

#include "core/base/drift_resampler.hpp"
#include "devices/sound/device_output_stream.hpp"
#include "app/live/watchdog.hpp"

namespace animac {

// The audience's sound, on the first two outputs of a card of its own.
class Loudspeakers final : public AudioSource {
 public:
  // [stopped]
  Loudspeakers(SoundCard card, int rate_hz, int engine_rate_hz)
      : card_(std::move(card)), rate_hz_(rate_hz), bridge_(engine_rate_hz, rate_hz) {}

  Bridge& bridge() noexcept { return bridge_; }
  Heartbeat& heartbeat() noexcept { return heartbeat_; }
  const std::string& name() const noexcept { return card_.name; }

  // [control] Gives the time from the engine to the air. Throws Error.
  double open() {
    latency_s_ = stream_.emplace(*this, card_, rate_hz_).latency_s();
    return latency_s_ + Bridge::usual_delay_s;
  }
  // [control] Once the engine has stopped. It first plays what is on its way, which ends in a fade.
  void close() noexcept {
    constexpr int most_polls = 100;  // for a card that has gone
    for (int poll = 0; stream_ && poll < most_polls && idle_s_ <= latency_s_; ++poll)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    stream_.reset();
  }

  int channels() const noexcept override { return 2; }
  void process(std::span<float> out) noexcept ANIMAC_NONBLOCKING override {
    const bool was_idle = bridge_.is_idle();
    bridge_.pull(out);
    idle_s_ = was_idle && bridge_.is_idle()
                  ? idle_s_ + static_cast<double>(out.size()) / 2 / rate_hz_
                  : 0;
    heartbeat_.beat();
  }

 private:
  SoundCard card_;
  int rate_hz_;
  Bridge bridge_;
  Heartbeat heartbeat_;
  double latency_s_ = 0;
  std::atomic<double> idle_s_{0};
  std::optional<CardStream> stream_;
};

}  // namespace animac
