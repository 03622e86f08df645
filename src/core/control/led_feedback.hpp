#pragma once

#include "core/control/control.hpp"
#include "core/control/notification.hpp"

namespace animac {

// Feedback to one LED ring, motor fader or lit button.
class LedFeedback {
 public:
  explicit LedFeedback(const Knob& knob) noexcept : knob_(knob) {}

  // Sends a message if the position has changed.
  void show(double normalized, const NotificationSender& notifier) noexcept;

  // A knob that was just moved needs no echo, which would fight a motor. A button may have lit
  // itself, and needs one.
  void on_input(const ControlInput& input, const Control& control) noexcept {
    if (control.is_encoder()) return;
    shown_ = control.knob_mode == KnobMode::position && !control.command ? input.position : -1;
  }

 private:
  Knob knob_;
  int shown_ = -1;
};

}  // namespace animac
