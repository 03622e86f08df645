#pragma once

#include <vector>

#include "core/base/midi_message.hpp"

namespace animac {

struct TimedMidiMessage {
  double time_s = 0;
  MidiMessage message;
};

// Timed MIDI messages, as a port would have sent them.
struct MidiSequence {
  std::vector<TimedMidiMessage> messages;  // in order of time; ties by track, and then as written
  double length_s = 0;                     // including any silence at the end
};

}  // namespace animac
