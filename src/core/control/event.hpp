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

using Action = std::variant<MidiMessage, SetValue, Nudge, Release, ControlCommand, Arm,
                            ControlInput>;  // from a joystick

// Takes effect in the first frame that starts at or after `sample`.
struct Event {
  std::int64_t sample = 0;
  Action action;
  std::uint32_t generation = 0;  // of the program that its ids refer to
};

using EventQueue = Queue<Event>;

}  // namespace animac
