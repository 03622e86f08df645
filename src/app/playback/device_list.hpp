#pragma once

#include <string>

namespace animac {

// The sound cards and MIDI ports of this machine, as a list for people to read. Throws Error.
std::string describe_devices();

}  // namespace animac
