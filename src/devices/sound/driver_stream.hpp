#pragma once

#include <memory>

#include "core/base/realtime.hpp"
#include "devices/sound/audio_device.hpp"

namespace animac {

// A stream's format and its callback. `fill`, `take` or, unless it is behind a server, both
// are set. They run on the audio thread, with interleaved frames.
struct StreamRequest {
  int channels = 0;
  int rate_hz = 0;
  int buffer_frames = 0;  // 0 lets the driver choose
  void* data = nullptr;
  void (*fill)(void* data, float* samples, std::size_t frames, bool after_dropout) noexcept
      ANIMAC_NONBLOCKING = nullptr;
  void (*take)(void* data, const float* samples, std::size_t frames) noexcept
      ANIMAC_NONBLOCKING = nullptr;
  int duplex_inputs = 0;  // if both are set, and then `channels` counts the outputs
};

// One stream of a card. It is closed only by hand, since that can block for ever.
class DriverStream {
 public:
  virtual ~DriverStream() = default;

  // [driver] Throws Error, and may still need closing.
  virtual void start(const AudioDevice& device, const StreamRequest& request) = 0;

  // [any] Of an output, once it has started.
  virtual double latency_s() const noexcept = 0;

  // [driver]
  virtual bool is_active() const = 0;  // throws Error if it can say why not
  virtual void drain() = 0;            // stops once what has been computed has played
  virtual void close() = 0;            // aborts a stream that still runs
};

std::unique_ptr<DriverStream> make_driver_stream(const AudioDevice& device);

// How many outputs to open for so many signals.
int channels_to_open(const AudioDevice& device, int channels);

}  // namespace animac
