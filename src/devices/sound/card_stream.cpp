#include "devices/sound/card_stream.hpp"

#include <algorithm>

#include "devices/sound/card_feed.hpp"
#include "devices/sound/driver_thread.hpp"
#include "devices/sound/port_audio.hpp"
#include "devices/system/hush.hpp"

namespace animac {
namespace {

int feed_card(const void* /*input*/, void* output, unsigned long frames,
              const PaStreamCallbackTimeInfo* /*time*/, PaStreamCallbackFlags flags,
              void* feed) noexcept ANIMAC_NONBLOCKING {
  static_cast<CardFeed*>(feed)->fill(static_cast<float*>(output), frames,
                                     (flags & paOutputUnderflow) != 0);
  return paContinue;
}

}  // namespace

struct CardStream::Connection {
  Connection(AudioSource& source, int card_channels) : feed(source, card_channels) {}

  // [driver]
  void open(const SoundCard& card, int channels, int rate_hz, int buffer_frames) {
    PaStreamParameters output = output_parameters(card, channels);
    // A whole picture is computed in one callback, so the driver's lowest latency is too tight.
    constexpr double least_latency_s = 0.02;
    output.suggestedLatency = buffer_frames > 0
                                  ? static_cast<double>(buffer_frames) / rate_hz
                                  : std::max(output.suggestedLatency, least_latency_s);
    stream.start(card, nullptr, &output, rate_hz, buffer_frames, feed_card, &feed);
  }

  CardFeed feed;
  PortAudioStream stream;
};

CardStream::CardStream(AudioSource& source, const SoundCard& card, int rate_hz, int buffer_frames)
    : connection_(std::make_shared<Connection>(source, channels_to_open(card, source.channels()))) {
  const Hushed hushed;
  try {
    call_driver([=, connection = connection_, channels = source.channels()] {
      connection->open(card, channels, rate_hz, buffer_frames);
    });
  } catch (...) {
    abandon();
    throw;
  }
}

CardStream::~CardStream() { abandon(); }

StreamCounts CardStream::counts() const noexcept { return connection_->feed.counts(); }

double CardStream::latency_s() const noexcept { return connection_->stream.latency_s(); }

bool CardStream::raise_priority() { return connection_->feed.thread().raise_priority(); }

bool CardStream::alive() {
  return call_driver([connection = connection_] { return connection->stream.is_active(); });
}

void CardStream::stop() {
  call_driver([connection = connection_] {
    connection->stream.drain();
    connection->stream.close();
  });
}

// After `stop` there is nothing left to do. Otherwise the driver is likely dead: wait little.
void CardStream::abandon() noexcept {
  connection_->feed.disconnect();
  if (!try_driver([connection = connection_] { connection->stream.close(); },
                  std::chrono::seconds(1))) {
    keep_for_ever(connection_);
  }
}

}  // namespace animac
