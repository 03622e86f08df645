#include "devices/card_stream.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/diagnostic.hpp"
#include "devices/card_feed.hpp"
#include "devices/driver_thread.hpp"
#include "devices/hush.hpp"
#include "devices/output_parameters.hpp"

#if defined(__linux__) && __has_include(<pa_linux_alsa.h>)
#include <pa_linux_alsa.h>
#define ANIMAC_HAS_ALSA
#endif

namespace animac {
namespace {

int feed_card(const void* /*input*/, void* output, unsigned long frames,
              const PaStreamCallbackTimeInfo* /*time*/, PaStreamCallbackFlags flags,
              void* feed) noexcept ANIMAC_NONBLOCKING {
  static_cast<CardFeed*>(feed)->fill(static_cast<float*>(output), frames,
                                     (flags & paOutputUnderflow) != 0);
  return paContinue;
}

void check(PaError error, const SoundCard& card) {
  if (error == paNoError) return;
  const char* reason = error == paUnanticipatedHostError ? Pa_GetLastHostErrorInfo()->errorText
                                                         : Pa_GetErrorText(error);
  throw Error(fmt::format("\"{}\" would not start ({})", card.name, reason),
              "check that no other program has it, or try another --rate or --buffer");
}

// The other drivers give their thread a high priority unasked.
void ask_for_priority([[maybe_unused]] PaStream* stream, [[maybe_unused]] const SoundCard& card) {
#ifdef ANIMAC_HAS_ALSA
  if (card.driver == "ALSA") PaAlsa_EnableRealtimeScheduling(stream, 1);
#endif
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
    PaStream* opened = nullptr;
    check(Pa_OpenStream(&opened, nullptr, &output, rate_hz, buffer_frames, paDitherOff, feed_card,
                        &feed),
          card);
    stream = opened;
    // ALSA settles for a rate that is merely near.
    if (std::abs(Pa_GetStreamInfo(stream)->sampleRate / rate_hz - 1) > 1e-3) {
      check(paInvalidSampleRate, card);
    }
    ask_for_priority(stream, card);
    check(Pa_StartStream(stream), card);
  }

  // [driver] Closing aborts a stream that still runs.
  void close() {
    if (stream != nullptr) Pa_CloseStream(std::exchange(stream, nullptr));
  }

  CardFeed feed;
  PaStream* stream = nullptr;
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

bool CardStream::alive() {
  return call_driver([connection = connection_] {
    return connection->stream != nullptr && Pa_IsStreamActive(connection->stream) == 1;
  });
}

void CardStream::stop() {
  call_driver([connection = connection_] {
    if (connection->stream != nullptr) Pa_StopStream(connection->stream);
    connection->close();
  });
}

// After `stop` there is nothing left to do. Otherwise the driver is likely dead: wait little.
void CardStream::abandon() noexcept {
  connection_->feed.disconnect();
  if (!try_driver([connection = connection_] { connection->close(); }, std::chrono::seconds(1))) {
    keep_for_ever(connection_);
  }
}

}  // namespace animac
