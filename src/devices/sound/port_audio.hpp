#pragma once

#include <portaudio.h>

#include "devices/sound/sound_system.hpp"

// What a card's inputs and outputs share in their use of PortAudio.
namespace animac {

// ALSA pads an odd count by copying the last channel, which would put Z on a fourth output.
int channels_to_open(const SoundCard& card, int channels);

// [driver] How animac asks for a card, alike when probing and when opening.
PaStreamParameters output_parameters(const SoundCard& card, int channels);
PaStreamParameters input_parameters(const SoundCard& card, int channels);

// One stream, in one direction. It is closed only by hand, since that can block for ever.
class PortAudioStream {
 public:
  // [driver] One of `input` and `output` is null. Throws Error, and may still need closing.
  void start(const SoundCard& card, const PaStreamParameters* input,
             const PaStreamParameters* output, int rate_hz, int buffer_frames,
             PaStreamCallback* callback, void* data);

  // [any] Of an output, once it has started.
  double latency_s() const noexcept { return latency_s_; }

  // [driver]
  bool is_active() const;
  void drain();  // stops once what has been computed has played
  void close();  // aborts a stream that still runs

 private:
  PaStream* stream_ = nullptr;
  double latency_s_ = 0;
};

}  // namespace animac
