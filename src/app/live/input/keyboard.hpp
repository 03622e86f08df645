#pragma once

#include "app/calibrate/page.hpp"
#include "app/live/input/key_controls.hpp"
#include "app/live/input/key_bindings.hpp"

namespace animac {

// What the computer's keys do in a show, in any view.
class Keyboard {
 public:
  struct Effect {
    std::vector<Action> actions;
    std::optional<ParamId> turned;
    bool touches_bone = false;
  };

  Effect press(int pressed, Hands& hands, const Values& values);

  bool is_fine() const noexcept { return fine_; }
  std::optional<Verb> scene_verb() const noexcept {
    return scene_verb_;
  }  // that waits for its number

 private:
  std::optional<Order> scene_order(int pressed);

  std::optional<Verb> scene_verb_;
  bool fine_ = false;
};

// So that neither Shift nor Caps Lock matters.
int unshifted(int pressed) noexcept;

std::optional<Press> calibration_press(int pressed) noexcept;

}  // namespace animac
