#pragma once

#include <memory>

#include "devices/sound/device_input_stream.hpp"
#include "devices/sound/output_stream.hpp"

namespace animac {

// A card's outputs, and any of its inputs. The AudioSystem that gave the card outlives it.
class DeviceOutputStream final : public OutputStream {
 public:
  // With `buffer_frames` 0 the driver chooses. Throws Error.
  DeviceOutputStream(AudioSource& source, const AudioDevice& device, int rate_hz,
                     int buffer_frames = 0, const DuplexInputs& inputs = {});
  ~DeviceOutputStream() override;
  DeviceOutputStream(const DeviceOutputStream&) = delete;
  DeviceOutputStream& operator=(const DeviceOutputStream&) = delete;

  StreamStats counts() const noexcept override;
  double latency_s() const noexcept override;
  bool raise_priority() override;
  bool alive() override;
  void stop() override;

 private:
  void start(AudioSource& source, const AudioDevice& device, int rate_hz, int buffer_frames,
             const DuplexInputs& inputs);
  void abandon() noexcept;

  struct Connection;
  std::shared_ptr<Connection> connection_;  // shared with any call that never returns
  std::optional<DeviceInputStream> separate_inputs_;
};

}  // namespace animac
