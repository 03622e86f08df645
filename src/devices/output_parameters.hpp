#pragma once

#include <portaudio.h>

#include <algorithm>

#ifdef __APPLE__
#include <pa_mac_core.h>
#endif

#include "devices/sound_system.hpp"

namespace animac {

// ALSA pads an odd count by copying the last channel, which would put Z on a fourth output.
inline int channels_to_open(const SoundCard& card, int channels) {
  return std::min(channels + channels % 2, card.outputs);
}

// [driver] How animac asks PortAudio for a card, alike when probing and when opening.
inline PaStreamParameters output_parameters(const SoundCard& card, int channels) {
  const PaDeviceInfo& info = *Pa_GetDeviceInfo(card.index);
  PaStreamParameters parameters{.device = card.index,
                                .channelCount = channels_to_open(card, channels),
                                .sampleFormat = paFloat32,
                                .suggestedLatency = info.defaultLowOutputLatency};
#ifdef __APPLE__
  // Left alone, Core Audio keeps the card at its old rate and resamples without a word.
  static PaMacCoreStreamInfo exact_rate;
  PaMacCore_SetupStreamInfo(&exact_rate,
                            paMacCoreChangeDeviceParameters | paMacCoreFailIfConversionRequired);
  if (Pa_GetHostApiInfo(info.hostApi)->type == paCoreAudio) {
    parameters.hostApiSpecificStreamInfo = &exact_rate;
  }
#endif
  return parameters;
}

}  // namespace animac
