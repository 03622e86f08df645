#pragma once

#include <memory>

#include "core/control/event.hpp"
#include "core/engine/program.hpp"
#include "load/formats/rig/rig_editor.hpp"

namespace animac {

// A key that the performer has asked for, on its way from the audio thread into the rig's text.
struct KeyPress {
  std::shared_ptr<const Act> act;
  std::uint32_t edition;
  Order order;  // its amount is the time, and it switches on if the keys are running
  std::vector<Setting> settings;

  // Throws Error.
  void write(RigText& text) const;
  // Once it is written, the hands come off, and keys that stand still move on.
  std::vector<Action> sequel() const;
};

}  // namespace animac
