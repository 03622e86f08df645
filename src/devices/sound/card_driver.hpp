#pragma once

#include "devices/sound/driver_stream.hpp"

// All cards but those behind a sound server. PortAudio drives them, or on Windows WASAPI does.
namespace animac {

// [driver] Starts it, and gives its devices. Throws Error.
std::vector<AudioDevice> start_card_driver();
void stop_card_driver();

// [driver] Whether so many inputs or outputs would open at this rate. It changes no card's rate.
bool card_accepts(const AudioDevice& device, bool is_input, int channels, int rate_hz);

std::unique_ptr<DriverStream> make_card_stream();

}  // namespace animac
