#pragma once

#include <memory>

#include "devices/sound/audio_system.hpp"
#include "devices/sound/output_stream.hpp"

namespace animac {

// A card's outputs. The AudioSystem that gave the card outlives it.
class DeviceOutputStream final : public OutputStream {
 public:
  // With `buffer_frames` 0 the driver chooses. Throws Error.
  DeviceOutputStream(AudioSource& source, const AudioDevice& device, int rate_hz,
                     int buffer_frames = 0);
  ~DeviceOutputStream() override;
  DeviceOutputStream(const DeviceOutputStream&) = delete;
  DeviceOutputStream& operator=(const DeviceOutputStream&) = delete;

  StreamStats counts() const noexcept override;
  double latency_s() const noexcept override;
  bool raise_priority() override;
  bool alive() override;
  void stop() override;

 private:
  void abandon() noexcept;

  struct Connection;
  std::shared_ptr<Connection> connection_;  // shared with any call that never returns
};

}  // namespace animac
