#pragma once

#include "devices/sound/driver_stream.hpp"

// Cards that PortAudio drives: all but those behind a sound server.
namespace animac {

// [driver] Starts PortAudio, and gives its devices. Throws Error.
std::vector<AudioDevice> start_port_audio();
void stop_port_audio();

// [driver] Whether so many inputs or outputs would open at this rate. It changes no card's rate.
bool port_audio_accepts(const AudioDevice& device, bool is_input, int channels, int rate_hz);

std::unique_ptr<DriverStream> make_port_audio_stream();

}  // namespace animac
