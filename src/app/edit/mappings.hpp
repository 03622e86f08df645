#pragma once

#include "core/engine/program.hpp"

namespace animac {

// One [[control]] of a rig, a map or a show, or one line of the default map.
struct Mapping {
  enum class State { in_force, unplugged, replaced /* by a later one for the same knob */ };

  std::vector<Control> controls;  // one for each value that it plays
  State state = State::in_force;

  const Control& control() const noexcept { return controls.front(); }
  bool is_reversed() const noexcept;
};

// Those that win come first.
std::vector<Mapping> mappings_of(const Program& program);

// "CC 16 ch 2"
std::string knob_name(const Control& control);

// The lines of a [[control]] that give this knob a target, with a range that suits both and a
// takeover that makes no jump. Throws Error if the rig has no such target.
std::string target_text(const Program& program, const std::string& target, const Control& knob);

}  // namespace animac
