#pragma once

#include <memory>

#include "core/control/event.hpp"
#include "core/engine/program.hpp"
#include "load/formats/rig/rig_editor.hpp"

namespace animac {

// A key that the performer has asked for, on its way from the audio thread into the rig's text.
struct KeyframeRequest {
  std::shared_ptr<const Program> program;
  std::uint32_t generation;
  ControlCommand command;  // its amount is the time, and it switches on if the keys are running
  std::vector<ParamValue> settings;

  // Throws Error.
  void write(RigEditor& text) const;
  // Once it is written, the hands come off, and keys that stand still move on.
  std::vector<Action> follow_up_actions() const;
};

}  // namespace animac
