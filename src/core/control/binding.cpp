#include "core/control/binding.hpp"

#include "core/base/maths.hpp"

namespace animac {

double Wire::share_of(const Gesture& gesture) const noexcept {
  if (gesture.source != Source::voltage) return gesture.share();
  const auto [low, high] = control_->span;
  return std::clamp((double{gesture.level} - low) / (double{high} - low), 0.0, 1.0);
}

int Wire::ticks_of(const Gesture& gesture) const noexcept {
  const int code = gesture.position;
  if (control_->feel == Feel::offset) return code - 64;
  if (code < 64) return code;
  return control_->feel == Feel::twos ? code - 128 : 64 - code;
}

// Some buttons send nothing when they are let go, so a repeat is a press too.
bool Wire::is_press(const Gesture& gesture) const noexcept {
  const std::optional<Gesture>& last = state_.last;
  return gesture.is_down() && (!last || !last->is_down() || last->position == gesture.position ||
                               gesture.source == Source::note);
}

double Wire::output(const Strips& strips) const noexcept {
  const Control& control = *control_;
  if (control.blend == Blend::multiply)
    return strips.factor(control.target) * strips.posed_factor(control.target);
  if (control.blend == Blend::add)
    return state_.clearings == strips.clearings(control.target)
               ? state_.added
               : strips.posed_offset(control.target);
  const double base = strips.base(control.target);
  const auto [low, high] = std::minmax(control.first, control.last);
  if (strips.spec(control.target).kind != Kind::angle || (base >= low && base <= high)) return base;
  const double middle = (double{low} + high) / 2;
  return middle + centred_deg(base - middle);
}

void Wire::write(double new_output, double smooth_s, Strips& strips) noexcept {
  const ParamId id = control_->target;
  switch (control_->blend) {
    case Blend::replace:
      strips.replace(id, new_output, smooth_s);
      break;
    case Blend::add:
      strips.shift(id, new_output - output(strips), smooth_s);
      strips.adopt_as_offset(id);
      state_.added = new_output;
      state_.clearings = strips.clearings(id);
      break;
    case Blend::multiply:
      strips.adopt_as_factor(id);
      strips.multiply(id, new_output, smooth_s);
      break;
  }
  state_.written = output(strips);
}

// The share that the value is to have, if it is to move.
std::optional<double> Wire::take_over(double share, const Strips& strips) noexcept {
  const bool must_pick_up = strips.guarded && stays_put(control_->knob.source);
  if (control_->takeover == Takeover::jump && !must_pick_up) return share;
  const double value = this->share(strips);
  const double before = state_.last ? share_of(*state_.last) : share;
  const bool meets =
      control_->takeover == Takeover::scale
          ? std::abs(before - value) <= pickup_reach
          : std::abs(share - value) <= pickup_reach || (before - value) * (share - value) < 0;
  state_.in_step = meets || (state_.in_step && output(strips) == state_.written);
  if (state_.in_step) return share;
  if (control_->takeover != Takeover::scale || share == before) return std::nullopt;

  // Both will reach the end that the knob is heading for together, unless that would be a leap.
  constexpr double steepest = 8;
  const double end = share > before ? 1 : 0;
  return value + (share - before) * std::min((end - value) / (end - before), steepest);
}

// A knob that creeps sends single ticks far apart. Spreading each over the wait for it turns the
// staircase into a slope, and costs a quick move nothing.
double Wire::smoothing_for(const Gesture& gesture) const noexcept {
  constexpr double slowest_tick_s = 0.2;
  const double usual_s = control_->smooth_s;
  if (usual_s == 0 || !state_.last || gesture.source != Source::cc) return usual_s;
  const int ticks =
      control_->is_encoder() ? ticks_of(gesture) : gesture.position - state_.last->position;
  const double wait_s = gesture.time_s - state_.last->time_s;
  return std::abs(ticks) == 1 && wait_s <= slowest_tick_s ? std::max(usual_s, 0.75 * wait_s)
                                                          : usual_s;
}

void Wire::play(const Gesture& gesture, Strips& strips) noexcept {
  const Control& control = *control_;
  if (control.is_encoder()) {
    const double now = output(strips);
    const double turned = now + ticks_of(gesture) * double{control.step};
    const auto [low, high] = std::minmax<double>({control.first, control.last, now});
    write(control.endless ? turned : std::clamp(turned, low, high), smoothing_for(gesture), strips);
  } else if (control.feel == Feel::hold) {
    write(gesture.is_down() ? control.last : control.first, control.smooth_s, strips);
  } else if (control.feel == Feel::toggle) {
    if (is_press(gesture))
      write(share(strips) > 0.5 ? control.first : control.last, control.smooth_s, strips);
  } else if (const auto share = take_over(share_of(gesture), strips)) {
    write(control.output_at(*share), smoothing_for(gesture), strips);
  }
  state_.last = gesture;
  state_.held =
      !gesture.is_at_rest() && (control.feel == Feel::hold || gesture.source == Source::note ||
                                gesture.source == Source::axis);
}

void Wire::overhear(const Gesture& gesture) noexcept {
  state_.last = gesture;
  state_.in_step = false;
}

}  // namespace animac
