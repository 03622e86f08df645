#pragma once

#include "app/calibrate/page.hpp"
#include "app/live/input/key_bindings.hpp"
#include "app/live/input/key_controls.hpp"

namespace animac {

// Maps computer keys to actions during a show, for every view.
class KeyShortcuts {
 public:
  struct Effect {
    std::vector<Action> actions;
    std::optional<ParamId> turned;
    bool touches_bone = false;
  };

  Effect press(int pressed, KeyControls& key_controls, const Values& values);

  bool is_fine() const noexcept { return fine_; }
  std::optional<CommandType> pending_scene_command() const noexcept {
    return pending_scene_command_;
  }  // waiting for its number

 private:
  std::optional<ControlCommand> scene_command(int pressed);

  std::optional<CommandType> pending_scene_command_;
  bool fine_ = false;
};

// Normalises a key so that neither Shift nor Caps Lock matters.
int unshifted(int pressed) noexcept;

std::optional<CalibrationKey> calibration_key(int pressed) noexcept;

}  // namespace animac
