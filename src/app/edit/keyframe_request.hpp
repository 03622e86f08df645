#pragma once

#include <memory>

#include "core/control/event.hpp"
#include "core/engine/program.hpp"
#include "load/formats/rig/rig_editor.hpp"

namespace animac {

// A key frame that the performer has set, on its way from the audio thread into the rig's text.
struct KeyframeRequest {
  std::shared_ptr<const Program> program;
  std::uint32_t generation;
  ControlCommand command;  // amount is the time; switched on if the keys are running
  std::vector<ParamValue> settings;

  // Throws Error.
  void write(RigEditor& text) const;
  // Actions to send once it is written: release the overrides and, if the keys are stopped, step
  // forward.
  std::vector<Action> follow_up_actions() const;
};

}  // namespace animac
