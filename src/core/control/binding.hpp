#pragma once

#include "core/control/control.hpp"
#include "core/control/param_overrides.hpp"

namespace animac {

// The run-time state of a control: turns its knob's input into one parameter's override.
class Binding {
 public:
  // `control` must outlive this.
  explicit Binding(const Control& control) noexcept : control_(&control) {}

  const Control& control() const noexcept { return *control_; }

  void play(const ControlInput& input, ParamOverrides& overrides) noexcept;
  // Records a movement of the knob that this binding does not act on.
  void observe(const ControlInput& input) noexcept;

  // The knob position, from 0 to 1, that would give the current value.
  double normalized(const ParamOverrides& overrides) const noexcept {
    return control_->normalized_at(output(overrides));
  }

  double normalized_input(const ControlInput& input) const noexcept;
  int ticks_of(const ControlInput& input) const noexcept;
  bool is_press(const ControlInput& input) const noexcept;

  // A key or a stick must release what it holds, even if the bank has changed since.
  bool is_release(const ControlInput& input) const noexcept {
    return state_.held && input.is_at_rest();
  }

  void migrate_from(const Binding& old) noexcept { state_ = old.state_; }
  void archive(StateArchive& state, std::size_t control);

 private:
  double output(const ParamOverrides& overrides) const noexcept;
  void write(double output, double smooth_s, ParamOverrides& overrides) noexcept;
  std::optional<double> take_over(double normalized, const ParamOverrides& overrides) noexcept;
  double smoothing_for(const ControlInput& input) const noexcept;

  struct State {
    std::optional<ControlInput> last;  // the knob's last input, for any binding
    bool held = false;
    bool in_sync = false;      // knob and parameter agreed then,
    double written = 0;        // at this output
    double added = 0;          // its part of the override's offset,
    unsigned clear_count = 0;  // unless that has been cleared since
  };

  const Control* control_;
  State state_;
};

}  // namespace animac
