#pragma once

#include "devices/sound/audio_device.hpp"

// What ALSA knows of its devices, and PortAudio does not pass on. All are for the driver thread.
namespace animac {

// One of ALSA's devices that is not bare hardware, in one direction.
struct AlsaPlugin {
  std::string server;  // "PipeWire" or "PulseAudio", if it leads to one
  // The server's device: empty for its default, and none if the configuration does not show which.
  std::optional<std::string> target;
  // Otherwise, what it carries with no conversion. No channels if that cannot be told.
  int channels = 0;
  std::vector<int> rates_hz;
};

AlsaPlugin inspect_alsa_plugin(const std::string& name, bool is_input);

// The hardware that some program has open.
std::vector<AudioDevice> busy_alsa_cards(bool is_input);

}  // namespace animac
