#pragma once

#include "app/calibrate/page.hpp"
#include "app/live/input/key_bindings.hpp"
#include "app/live/input/key_controls.hpp"

namespace animac {

// Maps computer keys to actions during a show, for every view.
class Keyboard {
 public:
  struct Effect {
    std::vector<Action> actions;
    std::optional<ParamId> turned;
    bool touches_bone = false;
  };

  Effect press(int pressed, KeyControls& key_controls, const Values& values);

  bool is_fine() const noexcept { return fine_; }
  std::optional<CommandType> scene_verb() const noexcept {
    return scene_verb_;
  }  // waiting for its number

 private:
  std::optional<ControlCommand> scene_command(int pressed);

  std::optional<CommandType> scene_verb_;
  bool fine_ = false;
};

// Normalises a key so that neither Shift nor Caps Lock matters.
int unshifted(int pressed) noexcept;

std::optional<CalibrationKey> calibration_key(int pressed) noexcept;

}  // namespace animac
