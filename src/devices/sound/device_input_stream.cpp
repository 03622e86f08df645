#include "devices/sound/device_input_stream.hpp"

#include <atomic>
#include <utility>

#include "core/base/realtime.hpp"
#include "devices/callback_gate.hpp"
#include "devices/sound/driver_stream.hpp"
#include "devices/sound/driver_thread.hpp"
#include "platform/stderr_silencer.hpp"

namespace animac {

struct DeviceInputStream::Connection {
  // [driver]
  void open(const AudioDevice& device, int rate_hz, int buffer_frames) {
    stream->start(device, {.channels = channels,
                           .rate_hz = rate_hz,
                           .buffer_frames = buffer_frames,
                           .data = this,
                           .take = take});
  }

  // [audio]
  static void take(void* connection, const float* samples, std::size_t count) noexcept
      ANIMAC_NONBLOCKING {
    auto& self = *static_cast<Connection*>(connection);
    self.gate.run_if_open([&] {
      self.on_audio({samples, count * self.channels});
      self.frames += static_cast<std::int64_t>(count);
    });
  }

  int channels = 0;
  std::function<void(std::span<const float>)> on_audio;
  CallbackGate gate;
  std::atomic<std::int64_t> frames{0};
  std::unique_ptr<DriverStream> stream;
};

DeviceInputStream::DeviceInputStream(const AudioDevice& device, int channels, int rate_hz,
                                     int buffer_frames,
                                     std::function<void(std::span<const float>)> on_audio)
    : connection_(std::make_shared<Connection>()) {
  connection_->stream = make_driver_stream(device);
  connection_->channels = channels;
  connection_->on_audio = std::move(on_audio);
  connection_->gate.open();
  const StderrSilencer silencer;
  try {
    call_driver(
        [=, connection = connection_] { connection->open(device, rate_hz, buffer_frames); });
  } catch (...) {
    close();
    throw;
  }
}

// Uses the full timeout: giving up on a server that has only stalled would fail the outputs too.
void DeviceInputStream::close() noexcept {
  if (std::exchange(closed_, true)) return;
  connection_->gate.close();
  if (!try_driver([connection = connection_] { connection->stream->close(); })) {
    leak_intentionally(connection_);
  }
}

std::int64_t DeviceInputStream::frames() const noexcept { return connection_->frames; }

}  // namespace animac
