#pragma once

#include <string>

namespace animac {

// Lists this machine's sound cards and MIDI ports for the user. Throws Error.
std::string describe_devices();

}  // namespace animac
