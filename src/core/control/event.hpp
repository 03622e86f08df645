#pragma once

#include <cstdint>
#include <variant>

#include "core/base/midi_message.hpp"
#include "core/base/queue.hpp"
#include "core/control/control_command.hpp"
#include "core/control/control_input.hpp"
#include "core/rig/param_table.hpp"

namespace animac {

// Overrides a parameter's value.
struct SetValue {
  ParamId id;
  float value;
  float smooth_s = 0;
};

// Moves a parameter by a relative amount, with smoothing, as a key press does.
struct Nudge {
  ParamId id;
  float amount;
};

// Removes every override from a parameter, so that it glides back to the rig's value.
struct Release {
  ParamId id;
};

// Makes a parameter follow the controllers instead of the tape, or the reverse.
struct Arm {
  ParamId id;
  bool on = true;
};

// Plays the voice whatever its channel, and no control. A velocity of 0 releases the key.
struct PlayNote {
  int key;         // MIDI's note number
  float velocity;  // from 0 to 1
};

// Lets go of the keys, the pedal and the pitch wheel of one MIDI port, or of everything.
struct NotesOff {
  int port = -1;
};

using Action = std::variant<MidiMessage, SetValue, Nudge, Release, ControlCommand, Arm, PlayNote,
                            NotesOff, ControlInput>;  // the last from a joystick

// A note takes effect at `sample`, and all else in the first frame that starts at or after it.
struct Event {
  std::int64_t sample = 0;
  Action action;
  std::uint32_t generation = 0;  // of the program that its ids refer to
};

using EventQueue = Queue<Event>;

}  // namespace animac
