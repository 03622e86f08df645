#pragma once

#include <string>
#include <vector>

namespace animac {

// Somewhere that MIDI comes from: a controller, or another program.
struct MidiPort {
  std::string name;
  std::string driver;
  bool hardware = false;  // a guess from the name: a controller, not a program or a loop
};

// Those that a MidiHub would offer, by their full names.
std::vector<MidiPort> midi_ports();

}  // namespace animac
