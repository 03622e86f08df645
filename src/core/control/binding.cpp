#include "core/control/binding.hpp"

#include "core/base/maths.hpp"

namespace animac {

double Binding::normalized_input(const ControlInput& input) const noexcept {
  if (input.source != Source::voltage) return input.normalized();
  const auto [low, high] = control_->span;
  return std::clamp((double{input.level} - low) / (double{high} - low), 0.0, 1.0);
}

int Binding::ticks_of(const ControlInput& input) const noexcept {
  const int code = input.position;
  if (control_->knob_mode == KnobMode::offset) return code - 64;
  if (code < 64) return code;
  return control_->knob_mode == KnobMode::twos ? code - 128 : 64 - code;
}

// Some buttons send nothing on release, so a repeat is a press too.
bool Binding::is_press(const ControlInput& input) const noexcept {
  const std::optional<ControlInput>& last = state_.last;
  return input.is_down() && (!last || !last->is_down() || last->position == input.position ||
                             input.source == Source::note);
}

double Binding::output(const ParamOverrides& overrides) const noexcept {
  const Control& control = *control_;
  if (control.blend == Blend::multiply)
    return overrides.factor(control.target) * overrides.scene_factor(control.target);
  if (control.blend == Blend::add)
    return state_.clear_count == overrides.clear_count(control.target)
               ? state_.added
               : overrides.scene_offset(control.target);
  const double base = overrides.base(control.target);
  const auto [low, high] = std::minmax(control.first, control.last);
  if (overrides.spec(control.target).kind != Kind::angle || (base >= low && base <= high))
    return base;
  const double middle = (double{low} + high) / 2;
  return middle + centred_deg(base - middle);
}

void Binding::write(double new_output, double smooth_s, ParamOverrides& overrides) noexcept {
  const ParamId id = control_->target;
  switch (control_->blend) {
    case Blend::replace:
      overrides.replace(id, new_output, smooth_s);
      break;
    case Blend::add:
      overrides.shift(id, new_output - output(overrides), smooth_s);
      overrides.adopt_as_offset(id);
      state_.added = new_output;
      state_.clear_count = overrides.clear_count(id);
      break;
    case Blend::multiply:
      overrides.adopt_as_factor(id);
      overrides.multiply(id, new_output, smooth_s);
      break;
  }
  state_.written = output(overrides);
}

// The new position of the parameter, from 0 to 1, or nothing if it should not move.
std::optional<double> Binding::take_over(double normalized,
                                         const ParamOverrides& overrides) noexcept {
  const bool must_pick_up = overrides.force_pickup && holds_position(control_->knob.source);
  // The default map, in layer 0, may scale to spare a hand a jump. A file means its values as they
  // are, and a tape's values must be picked up.
  const bool is_overruled = control_->layer == 0 && control_->takeover == Takeover::scale &&
                            (overrides.from_file || must_pick_up);
  const Takeover takeover = is_overruled ? Takeover::jump : control_->takeover;
  if (takeover == Takeover::jump && !must_pick_up) return normalized;
  const double value = this->normalized(overrides);
  const double before = state_.last ? normalized_input(*state_.last) : normalized;
  const bool meets = takeover == Takeover::scale
                         ? std::abs(before - value) <= pickup_tolerance
                         : std::abs(normalized - value) <= pickup_tolerance ||
                               (before - value) * (normalized - value) < 0;
  state_.in_sync = meets || (state_.in_sync && output(overrides) == state_.written);
  if (state_.in_sync) return normalized;
  if (takeover != Takeover::scale || normalized == before) return std::nullopt;

  // Knob and parameter will reach the end of the range together, unless that needs too steep a
  // gain.
  constexpr double steepest = 8;
  const double end = normalized > before ? 1 : 0;
  return value + (normalized - before) * std::min((end - value) / (end - before), steepest);
}

// A slowly turned knob sends single ticks far apart. Smoothing each over the interval since the
// last turns the staircase into a slope, and adds no lag to a quick move.
double Binding::smoothing_for(const ControlInput& input) const noexcept {
  constexpr double slowest_tick_s = 0.2;
  const double usual_s = control_->smooth_s;
  if (usual_s == 0 || !state_.last || input.source != Source::cc) return usual_s;
  const int ticks =
      control_->is_encoder() ? ticks_of(input) : input.position - state_.last->position;
  const double wait_s = input.time_s - state_.last->time_s;
  return std::abs(ticks) == 1 && wait_s <= slowest_tick_s ? std::max(usual_s, 0.75 * wait_s)
                                                          : usual_s;
}

void Binding::play(const ControlInput& input, ParamOverrides& overrides) noexcept {
  const Control& control = *control_;
  if (control.is_encoder()) {
    const double now = output(overrides);
    const double turned = now + ticks_of(input) * double{control.step};
    const auto [low, high] = std::minmax<double>({control.first, control.last, now});
    write(control.endless ? turned : std::clamp(turned, low, high), smoothing_for(input),
          overrides);
  } else if (control.knob_mode == KnobMode::hold) {
    write(input.is_down() ? control.last : control.first, control.smooth_s, overrides);
  } else if (control.knob_mode == KnobMode::toggle) {
    if (is_press(input))
      write(normalized(overrides) > 0.5 ? control.first : control.last, control.smooth_s,
            overrides);
  } else if (const auto normalized = take_over(normalized_input(input), overrides)) {
    write(control.output_at(*normalized), smoothing_for(input), overrides);
  }
  state_.last = input;
  state_.held =
      !input.is_at_rest() && (control.knob_mode == KnobMode::hold || input.source == Source::note ||
                              input.source == Source::axis);
}

void Binding::observe(const ControlInput& input) noexcept {
  state_.last = input;
  state_.in_sync = false;
}

void Binding::archive(StateArchive& state, std::size_t control) {
  if (!(state_.last || state.visits_all()) || !state.open_control("knob", control)) return;
  state(state_.held, state_.in_sync, state_.written, state_.added);
  state.bounded(state_.clear_count, 0, ~0U);
  ControlInput* const input = state.optional(state_.last);
  if (input == nullptr) return;
  ControlInput& last = *input;
  state.bounded(last.source, Source::cc, Source::gate);
  state.bounded(last.position, 0, 16383);
  state(last.level, last.time_s);
}

}  // namespace animac
