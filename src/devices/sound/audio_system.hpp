#pragma once

#include <optional>
#include <vector>

#include "devices/sound/audio_device.hpp"

namespace animac {

// The cards of PortAudio and of any sound server. PortAudio runs for as long as this lives, and
// sees the cards that were there when the first of these was made. Any function may throw Error if
// the driver hangs, or the card has a fault.
class AudioSystem {
 public:
  AudioSystem();
  ~AudioSystem();
  AudioSystem(const AudioSystem&) = delete;
  AudioSystem& operator=(const AudioSystem&) = delete;

  // Those that have outputs.
  const std::vector<AudioDevice>& devices() const noexcept { return devices_.outputs; }
  // Those that have inputs.
  const std::vector<AudioDevice>& input_devices() const noexcept { return devices_.inputs; }

  // These three play a moment of silence on a card behind a server, and may change its rate.

  // Whether the card runs this rate; or, if it `resamples`, takes it.
  bool accepts(const AudioDevice& device, int channels, int rate_hz) const;

  // The rates from 44.1 to 192 kHz that the device runs natively, ascending.
  std::vector<int> rates_hz(const AudioDevice& device, int channels) const;

  // The requested rate, or else the device's highest. Throws Error if it cannot run that rate, or
  // has too few outputs.
  int choose_rate_hz(const AudioDevice& device, int channels, std::optional<int> wanted_hz) const;

  // The rate at which to open its first `channels` inputs: the preferred one if possible. Throws
  // Error if it has too few, or they will not open.
  int input_rate_hz(const AudioDevice& device, int channels, int preferred_hz) const;

 private:
  SoundCards devices_;
};

// Whether `alias` is ALSA's "default", "pulse" or "pipewire", and leads to this card now. For any
// other name the sound system is not touched.
bool leads_to_card(const std::string& alias, const std::string& name);

// [any] Call before connecting to a JACK server after one has died. libjack then frees every client
// of the old server, including PortAudio's, so a running PortAudio is never shut down and no longer
// offers JACK.
void note_jack_death() noexcept;

}  // namespace animac
