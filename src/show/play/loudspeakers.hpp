#pragma once

#include "base/bridge.hpp"
#include "devices/sound/card_stream.hpp"
#include "show/play/heartbeat.hpp"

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
    return stream_.emplace(*this, card_, rate_hz_).latency_s() + Bridge::usual_delay_s;
  }
  void close() noexcept { stream_.reset(); }

  int channels() const noexcept override { return 2; }
  void process(std::span<float> out) noexcept ANIMAC_NONBLOCKING override {
    bridge_.pull(out);
    heartbeat_.beat();
  }

 private:
  SoundCard card_;
  int rate_hz_;
  Bridge bridge_;
  Heartbeat heartbeat_;
  std::optional<CardStream> stream_;
};

}  // namespace animac
