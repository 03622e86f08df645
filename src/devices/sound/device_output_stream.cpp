#include "devices/sound/device_output_stream.hpp"

#include "devices/sound/driver_stream.hpp"
#include "devices/sound/driver_thread.hpp"
#include "devices/sound/output_callback.hpp"
#include "platform/stderr_silencer.hpp"

namespace animac {

struct DeviceOutputStream::Connection {
  Connection(AudioSource& source, const AudioDevice& device)
      : channels(channels_to_open(device, source.channels())),
        feed(source, channels),
        stream(make_driver_stream(device)) {}

  // [audio]
  static void fill(void* feed, float* samples, std::size_t frames, bool after_dropout) noexcept
      ANIMAC_NONBLOCKING {
    static_cast<OutputCallback*>(feed)->fill(samples, frames, after_dropout);
  }

  int channels;
  OutputCallback feed;
  std::unique_ptr<DriverStream> stream;
};

DeviceOutputStream::DeviceOutputStream(AudioSource& source, const AudioDevice& device, int rate_hz,
                                       int buffer_frames)
    : connection_(std::make_shared<Connection>(source, device)) {
  const StderrSilencer silencer;
  try {
    call_driver([=, connection = connection_] {
      connection->stream->start(device, {connection->channels, rate_hz, buffer_frames,
                                         &connection->feed, Connection::fill});
    });
  } catch (...) {
    abandon();
    throw;
  }
}

DeviceOutputStream::~DeviceOutputStream() { abandon(); }

StreamStats DeviceOutputStream::counts() const noexcept { return connection_->feed.counts(); }

double DeviceOutputStream::latency_s() const noexcept { return connection_->stream->latency_s(); }

bool DeviceOutputStream::raise_priority() { return connection_->feed.thread().raise_priority(); }

bool DeviceOutputStream::alive() {
  return call_driver([connection = connection_] { return connection->stream->is_active(); });
}

void DeviceOutputStream::stop() {
  call_driver([connection = connection_] {
    connection->stream->drain();
    connection->stream->close();
  });
}

// After `stop` there is nothing left to do. Otherwise the driver is probably dead, so the timeout
// is short.
void DeviceOutputStream::abandon() noexcept {
  connection_->feed.disconnect();
  if (!try_driver([connection = connection_] { connection->stream->close(); },
                  std::chrono::seconds(1))) {
    leak_intentionally(connection_);
  }
}

}  // namespace animac
