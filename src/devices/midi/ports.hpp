#pragma once

#include <string>
#include <vector>

namespace animac {

// A MIDI source: a controller, or another application.
struct MidiPort {
  std::string name;
  std::string driver;
  bool hardware = false;  // guessed from the name; false for software and loopbacks
};

// The ports that a MidiHub could open, by their full names.
std::vector<MidiPort> midi_ports();

}  // namespace animac
