#pragma once

#include <vector>

#include "devices/callback_gate.hpp"
#include "devices/sound/output_stream.hpp"
#include "platform/realtime.hpp"

namespace animac {

// What a card's callback does: fills the card's buffer, of any length, from a source that may
// have fewer channels.
class CardFeed {
 public:
  // [stopped]
  CardFeed(AudioSource& source, int card_channels);

  // [audio] Spare channels are zero, and every sample is finite and within ±1.
  void fill(float* out, std::size_t frames, bool after_dropout) noexcept ANIMAC_NONBLOCKING;

  // [control] From here on the card gets silence, and the source may go.
  void disconnect() noexcept { gate_.close(); }

  // [any]
  StreamCounts counts() const noexcept { return meter_.counts(); }
  const DriversThread& thread() const noexcept { return thread_; }

 private:
  void pull(float* out, std::size_t frames) noexcept;

  AudioSource& source_;
  std::size_t source_channels_;
  std::size_t card_channels_;
  std::vector<float> block_;
  StreamMeter meter_;
  DriversThread thread_;
  Gate gate_;
};

}  // namespace animac
