#include "devices/sound/device_input_stream.hpp"

#include <atomic>
#include <utility>

#include "core/base/realtime.hpp"
#include "devices/callback_gate.hpp"
#include "devices/sound/driver_stream.hpp"
#include "devices/sound/driver_thread.hpp"
#include "platform/stderr_silencer.hpp"

namespace animac {

struct CardInput::Connection {
  // [driver]
  void open(const SoundCard& card, int rate_hz, int buffer_frames) {
    stream->start(card, {.channels = channels,
                         .rate_hz = rate_hz,
                         .buffer_frames = buffer_frames,
                         .data = this,
                         .take = take});
  }

  // [audio]
  static void take(void* connection, const float* samples, std::size_t count) noexcept
      ANIMAC_NONBLOCKING {
    auto& self = *static_cast<Connection*>(connection);
    self.gate.pass([&] {
      self.hear({samples, count * self.channels});
      self.frames += static_cast<std::int64_t>(count);
    });
  }

  int channels = 0;
  std::function<void(std::span<const float>)> hear;
  Gate gate;
  std::atomic<std::int64_t> frames{0};
  std::unique_ptr<DriverStream> stream;
};

CardInput::CardInput(const SoundCard& card, int channels, int rate_hz, int buffer_frames,
                     std::function<void(std::span<const float>)> hear)
    : connection_(std::make_shared<Connection>()) {
  connection_->stream = make_driver_stream(card);
  connection_->channels = channels;
  connection_->hear = std::move(hear);
  connection_->gate.open();
  const Hushed hushed;
  try {
    call_driver([=, connection = connection_] { connection->open(card, rate_hz, buffer_frames); });
  } catch (...) {
    close();
    throw;
  }
}

// With full patience: giving up on a server that has only stalled would fail the outputs too.
void CardInput::close() noexcept {
  if (std::exchange(closed_, true)) return;
  connection_->gate.close();
  if (!try_driver([connection = connection_] { connection->stream->close(); })) {
    keep_for_ever(connection_);
  }
}

std::int64_t CardInput::frames() const noexcept { return connection_->frames; }

}  // namespace animac
