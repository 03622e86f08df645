#include "devices/sound/device_output_stream.hpp"

#include "devices/sound/output_callback.hpp"
#include "devices/sound/driver_stream.hpp"
#include "devices/sound/driver_thread.hpp"
#include "platform/stderr_silencer.hpp"

namespace animac {

struct CardStream::Connection {
  Connection(AudioSource& source, const SoundCard& card)
      : channels(channels_to_open(card, source.channels())),
        feed(source, channels),
        stream(make_driver_stream(card)) {}

  // [audio]
  static void fill(void* feed, float* samples, std::size_t frames, bool after_dropout) noexcept
      ANIMAC_NONBLOCKING {
    static_cast<CardFeed*>(feed)->fill(samples, frames, after_dropout);
  }

  int channels;
  CardFeed feed;
  std::unique_ptr<DriverStream> stream;
};

CardStream::CardStream(AudioSource& source, const SoundCard& card, int rate_hz, int buffer_frames)
    : connection_(std::make_shared<Connection>(source, card)) {
  const Hushed hushed;
  try {
    call_driver([=, connection = connection_] {
      connection->stream->start(card, {connection->channels, rate_hz, buffer_frames,
                                       &connection->feed, Connection::fill});
    });
  } catch (...) {
    abandon();
    throw;
  }
}

CardStream::~CardStream() { abandon(); }

StreamCounts CardStream::counts() const noexcept { return connection_->feed.counts(); }

double CardStream::latency_s() const noexcept { return connection_->stream->latency_s(); }

bool CardStream::raise_priority() { return connection_->feed.thread().raise_priority(); }

bool CardStream::alive() {
  return call_driver([connection = connection_] { return connection->stream->is_active(); });
}

void CardStream::stop() {
  call_driver([connection = connection_] {
    connection->stream->drain();
    connection->stream->close();
  });
}

// After `stop` there is nothing left to do. Otherwise the driver is likely dead: wait little.
void CardStream::abandon() noexcept {
  connection_->feed.disconnect();
  if (!try_driver([connection = connection_] { connection->stream->close(); },
                  std::chrono::seconds(1))) {
    keep_for_ever(connection_);
  }
}

}  // namespace animac
