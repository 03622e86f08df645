#pragma once

#include <vector>

#include "core/base/midi_message.hpp"

namespace animac {

struct TimedMidiMessage {
  double time_s = 0;
  MidiMessage message;
};

// A performance written down: what a port would have sent, and when.
struct MidiSequence {
  std::vector<TimedMidiMessage> messages;  // in order of time; ties by track, and then as written
  double length_s = 0;                     // with any silence after the last cue
};

}  // namespace animac
