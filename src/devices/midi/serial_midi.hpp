#pragma once

#include "devices/midi/backend.hpp"

namespace animac {

inline constexpr std::string_view serial_driver = "serial";

// Harnesses and knob boxes on the serial ports that these wishes find. Each is the MIDI port
// "serial harness WISH". `complain` hears once why one will not open.
std::unique_ptr<MidiSystem> open_serial_midi(std::vector<std::string> wishes, MidiSystem::Hear hear,
                                             std::function<void(const std::string&)> complain);

}  // namespace animac
