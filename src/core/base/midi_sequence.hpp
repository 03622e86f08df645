#pragma once

#include <vector>

#include "core/base/midi_message.hpp"

namespace animac {

struct Cue {
  double time_s = 0;
  MidiMessage message;
};

// A performance written down: what a port would have sent, and when.
struct Score {
  std::vector<Cue> cues;  // in order of time; ties by track, and then as written
  double length_s = 0;    // with any silence after the last cue
};

}  // namespace animac
