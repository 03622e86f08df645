#pragma once

#include <vector>

#include "devices/callback_gate.hpp"
#include "devices/sound/output_stream.hpp"
#include "platform/realtime.hpp"

namespace animac {

// The body of an output device's callback: fills the device's buffer, of any length, from a source
// that may have fewer channels.
class OutputCallback {
 public:
  // [stopped]
  OutputCallback(AudioSource& source, int device_channels);

  // [audio] Spare channels are zero, and every sample is finite and within ±1.
  void fill(float* out, std::size_t frames, bool after_dropout) noexcept ANIMAC_NONBLOCKING;

  // [control] From now on the device gets silence, and the source may be destroyed.
  void disconnect() noexcept { gate_.close(); }

  // [any]
  StreamStats counts() const noexcept { return meter_.counts(); }
  const CallbackThreadHandle& thread() const noexcept { return thread_; }

 private:
  void pull(float* out, std::size_t frames) noexcept;

  AudioSource& source_;
  std::size_t source_channels_;
  std::size_t device_channels_;
  std::vector<float> block_;
  StreamMeter meter_;
  CallbackThreadHandle thread_;
  CallbackGate gate_;
};

}  // namespace animac
