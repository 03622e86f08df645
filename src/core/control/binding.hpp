#pragma once

#include "core/control/control.hpp"
#include "core/control/param_overrides.hpp"

namespace animac {

// A control at work: turns its knob's gestures into moves of one strip.
class Wire {
 public:
  // `control` outlives the wire.
  explicit Wire(const Control& control) noexcept : control_(&control) {}

  const Control& control() const noexcept { return *control_; }

  void play(const Gesture& gesture, Strips& strips) noexcept;
  // The knob has moved while it plays something else.
  void overhear(const Gesture& gesture) noexcept;

  // Where the knob would have to be to give the value as it stands.
  double share(const Strips& strips) const noexcept { return control_->share_at(output(strips)); }

  double share_of(const Gesture& gesture) const noexcept;
  int ticks_of(const Gesture& gesture) const noexcept;
  bool is_press(const Gesture& gesture) const noexcept;

  // A key or a stick must let go of what it took, even if the bank has changed since.
  bool lets_go(const Gesture& gesture) const noexcept {
    return state_.held && gesture.is_at_rest();
  }

  void inherit(const Wire& old) noexcept { state_ = old.state_; }

 private:
  double output(const Strips& strips) const noexcept;
  void write(double output, double smooth_s, Strips& strips) noexcept;
  std::optional<double> take_over(double share, const Strips& strips) noexcept;
  double smoothing_for(const Gesture& gesture) const noexcept;

  struct State {
    std::optional<Gesture> last;  // what the knob did last, for this wire or another
    bool held = false;
    bool in_step = false;    // knob and value agreed then,
    double written = 0;      // at this output
    double added = 0;        // its part of the strip's offset,
    unsigned clearings = 0;  // unless that has been cleared since
  };

  const Control* control_;
  State state_;
};

}  // namespace animac
