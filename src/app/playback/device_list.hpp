#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "devices/sound/audio_device.hpp"

namespace animac {

// Lists this machine's sound cards and MIDI ports for the user. Throws Error.
std::string describe_devices();

// The full name of each card that has outputs, a line each. Throws Error.
std::string list_card_names();

// The stable names of the cards that have outputs now. A running PortAudio never looks again, so
// this waits for `animac devices --names`, to which the cards `in_use` here are busy or hidden.
// Throws Error.
std::vector<std::string> scan_card_names(const std::filesystem::path& animac,
                                         const std::vector<AudioDevice>& in_use);

}  // namespace animac
