#pragma once

#include <cstdint>
#include <variant>

#include "core/base/midi_message.hpp"
#include "core/base/queue.hpp"
#include "core/control/control_command.hpp"
#include "core/control/control_input.hpp"
#include "core/rig/param_table.hpp"

namespace animac {

// Puts a value in place of the rig's own.
struct SetValue {
  ParamId id;
  float value;
  float smooth_s = 0;
};

// Turns a value by some amount from wherever it is, with a glide: what a key press does.
struct Nudge {
  ParamId id;
  float amount;
};

// Takes every hand off a value, so that it glides back to the rig's own.
struct Release {
  ParamId id;
};

// Takes a value from the hands rather than the tape, or gives it back.
struct Arm {
  ParamId id;
  bool on = true;
};

using Action = std::variant<MidiMessage, SetValue, Nudge, Release, ControlCommand, Arm,
                            ControlInput>;  // a Gesture is a joystick's

// Takes effect in the first frame that starts at or after `sample`.
struct Event {
  std::int64_t sample = 0;
  Action action;
  std::uint32_t generation = 0;  // of the act whose values it numbers
};

using EventQueue = Queue<Event>;

}  // namespace animac
