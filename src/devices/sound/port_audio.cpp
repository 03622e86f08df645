#include "devices/sound/port_audio.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#ifdef __APPLE__
#include <pa_mac_core.h>
#endif

#if defined(__linux__) && __has_include(<pa_linux_alsa.h>)
#include <pa_linux_alsa.h>
#define ANIMAC_HAS_ALSA
#endif

#include "base/diagnostic.hpp"

namespace animac {
namespace {

PaStreamParameters parameters(const SoundCard& card, int channels, double latency_s) {
  PaStreamParameters asked{.device = card.index,
                           .channelCount = channels,
                           .sampleFormat = paFloat32,
                           .suggestedLatency = latency_s};
#ifdef __APPLE__
  // Left alone, Core Audio keeps the card at its old rate and resamples without a word.
  static PaMacCoreStreamInfo exact_rate;
  PaMacCore_SetupStreamInfo(&exact_rate,
                            paMacCoreChangeDeviceParameters | paMacCoreFailIfConversionRequired);
  if (Pa_GetHostApiInfo(Pa_GetDeviceInfo(card.index)->hostApi)->type == paCoreAudio) {
    asked.hostApiSpecificStreamInfo = &exact_rate;
  }
#endif
  return asked;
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

int channels_to_open(const SoundCard& card, int channels) {
  return std::min(channels + channels % 2, card.outputs);
}

PaStreamParameters output_parameters(const SoundCard& card, int channels) {
  return parameters(card, channels_to_open(card, channels),
                    Pa_GetDeviceInfo(card.index)->defaultLowOutputLatency);
}

PaStreamParameters input_parameters(const SoundCard& card, int channels) {
  return parameters(card, channels, Pa_GetDeviceInfo(card.index)->defaultLowInputLatency);
}

void PortAudioStream::start(const SoundCard& card, const PaStreamParameters* input,
                            const PaStreamParameters* output, int rate_hz, int buffer_frames,
                            PaStreamCallback* callback, void* data) {
  PaStream* opened = nullptr;
  check(Pa_OpenStream(&opened, input, output, rate_hz, buffer_frames, paDitherOff, callback, data),
        card);
  stream_ = opened;
  // ALSA settles for a rate that is merely near.
  if (std::abs(Pa_GetStreamInfo(stream_)->sampleRate / rate_hz - 1) > 1e-3) {
    check(paInvalidSampleRate, card);
  }
  latency_s_ = Pa_GetStreamInfo(stream_)->outputLatency;
  ask_for_priority(stream_, card);
  check(Pa_StartStream(stream_), card);
}

bool PortAudioStream::is_active() const {
  return stream_ != nullptr && Pa_IsStreamActive(stream_) == 1;
}

void PortAudioStream::drain() {
  if (stream_ != nullptr) Pa_StopStream(stream_);
}

void PortAudioStream::close() {
  if (stream_ != nullptr) Pa_CloseStream(std::exchange(stream_, nullptr));
}

}  // namespace animac
