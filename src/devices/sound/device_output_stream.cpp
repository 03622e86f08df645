#include "devices/sound/device_output_stream.hpp"

#include "core/base/diagnostic.hpp"
#include "devices/sound/driver_stream.hpp"
#include "devices/sound/driver_thread.hpp"
#include "devices/sound/output_callback.hpp"
#include "platform/stderr_silencer.hpp"

namespace animac {

struct DeviceOutputStream::Connection {
  Connection(AudioSource& source, const AudioDevice& device, DuplexInputs duplex_inputs)
      : channels(channels_to_open(device, source.channels())),
        feed(source, channels),
        inputs(std::move(duplex_inputs)),
        stream(make_driver_stream(device)) {
    input_gate.open();
  }

  // [audio]
  static void fill(void* connection, float* samples, std::size_t frames,
                   bool after_dropout) noexcept ANIMAC_NONBLOCKING {
    static_cast<Connection*>(connection)->feed.fill(samples, frames, after_dropout);
  }
  static void take(void* connection, const float* samples, std::size_t frames) noexcept
      ANIMAC_NONBLOCKING {
    auto& self = *static_cast<Connection*>(connection);
    self.input_gate.run_if_open(
        [&] { self.inputs.on_audio({samples, frames * self.inputs.channels}); });
  }

  int channels;
  OutputCallback feed;
  DuplexInputs inputs;
  CallbackGate input_gate;
  std::unique_ptr<DriverStream> stream;
};

DeviceOutputStream::DeviceOutputStream(AudioSource& source, const AudioDevice& device, int rate_hz,
                                       int buffer_frames, const DuplexInputs& inputs) {
  try {
    start(source, device, rate_hz, buffer_frames, inputs);
  } catch (const Error&) {
    if (inputs.channels == 0) throw;
    // ALSA refuses one stream if the two directions have no period size in common.
    separate_inputs_.emplace(device, inputs.channels, rate_hz, buffer_frames, inputs.on_audio);
    start(source, device, rate_hz, buffer_frames, {});
  }
}

void DeviceOutputStream::start(AudioSource& source, const AudioDevice& device, int rate_hz,
                               int buffer_frames, const DuplexInputs& inputs) {
  connection_ = std::make_shared<Connection>(source, device, inputs);
  StreamRequest request{connection_->channels, rate_hz, buffer_frames, connection_.get(),
                        Connection::fill};
  request.duplex_inputs = inputs.channels;
  if (inputs.channels > 0) request.take = Connection::take;
  const StderrSilencer silencer;
  try {
    call_driver([=, connection = connection_] { connection->stream->start(device, request); });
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
  connection_->input_gate.close();
  if (!try_driver([connection = connection_] { connection->stream->close(); },
                  std::chrono::seconds(1))) {
    leak_intentionally(connection_);
  }
}

}  // namespace animac
