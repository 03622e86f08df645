#pragma once

#include "devices/midi/backend.hpp"

namespace animac {

inline constexpr std::string_view serial_driver = "serial";

// Harnesses and knob boxes on the serial ports that these wishes find. Each is the MIDI port
// "serial harness WISH". `complain` hears once why one will not open.
std::unique_ptr<MidiBackend> open_serial_midi(std::vector<std::string> patterns,
                                              MidiBackend::ReceiveCallback receive,
                                              std::function<void(const std::string&)> on_error);

}  // namespace animac
