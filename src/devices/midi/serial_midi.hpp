#pragma once

#include "devices/midi/backend.hpp"

namespace animac {

inline constexpr std::string_view serial_driver = "serial";

// A backend for harnesses and knob boxes on the serial ports that match these patterns. Each is the
// MIDI port "serial harness PATTERN". `on_error` is called once for each reason that one fails to
// open.
std::unique_ptr<MidiBackend> open_serial_midi(std::vector<std::string> patterns,
                                              MidiBackend::ReceiveCallback receive,
                                              std::function<void(const std::string&)> on_error);

}  // namespace animac
