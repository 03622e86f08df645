#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "devices/sound/audio_system.hpp"

namespace animac {

// A card's first so many inputs, as a stream of their own, so that they may be on another
// card than the outputs. The AudioSystem that gave the card outlives it.
class DeviceInputStream {
 public:
  // With `buffer_frames` 0 the driver chooses. Throws Error.
  // `on_audio` takes whole interleaved frames on this stream's audio thread, and must not wait.
  DeviceInputStream(const AudioDevice& device, int channels, int rate_hz, int buffer_frames,
                    std::function<void(std::span<const float>)> on_audio);
  ~DeviceInputStream() { close(); }
  DeviceInputStream(const DeviceInputStream&) = delete;
  DeviceInputStream& operator=(const DeviceInputStream&) = delete;

  // [control] On return `on_audio` is not running, and will not be.
  void close() noexcept;

  // [any] The number of frames received.
  std::int64_t frames() const noexcept;

 private:
  struct Connection;
  std::shared_ptr<Connection> connection_;  // shared with any call that never returns
  bool closed_ = false;
};

}  // namespace animac
