#pragma once

#include "platform/windows/system.hpp"
// These need windows.h first.
#include <audioclient.h>
#include <mmreg.h>
#include <wrl/client.h>

#include <optional>

#include "devices/sound/audio_device.hpp"
#include "devices/sound/sample_encoding.hpp"

// Windows calls a card's outputs one endpoint, and its inputs another. PortAudio 19.6 could drive
// them, but never offers a card 32-bit integers, packed 24-bit ones or its own layout of channels.
namespace animac::wasapi {

using Microsoft::WRL::ComPtr;

struct Format {
  CardFrames frames;
  int rate_hz = 0;
  DWORD speakers = 0;  // the mask of its channels
  AUDCLNT_SHAREMODE mode = AUDCLNT_SHAREMODE_EXCLUSIVE;

  WAVEFORMATEXTENSIBLE wave() const;
};

// [driver] Null if it has gone.
ComPtr<IAudioClient> open_client(const AudioDevice& device);

// [driver] One that carries so many channels and is not resampled. It is exclusive, unless the
// device is for listening or only allows sharing. Inputs may be shared too.
std::optional<Format> find_format(const AudioDevice& device, bool is_input, int channels,
                                  int rate_hz);

}  // namespace animac::wasapi
