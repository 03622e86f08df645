#include "control/desk.hpp"

#include <utility>

#include "base/maths.hpp"

namespace animac {
namespace {

constexpr double key_smooth_s = 0.05;  // bridges a keyboard's repeats
constexpr double slowest_tick_s = 0.2;

// 7 bits have no middle, so each half has its own scale and 64 is exact.
double share_of_travel(int position) noexcept {
  return position <= 64 ? position / 128.0 : 0.5 + (position - 64) / 126.0;
}

}  // namespace

void Desk::Glide::advance(double step_s) noexcept {
  if (now == goal) return;
  const double left = time_constant_s > 0 ? (now - goal) * std::exp(-step_s / time_constant_s) : 0;
  now = std::abs(left) < 1e-6 ? goal : goal + left;
}

Desk::Desk(const Rig& rig, const std::vector<Control>& controls)
    : params_(rig.params()), strips_(params_.size()) {
  touched_.reserve(strips_.size());
  for (std::size_t id = 0; id < strips_.size(); ++id) strips_[id].base = rig.rest()[id];
  for (const Control& control : controls) wires_.at(control.knob.cc).push_back({control});
}

void Desk::receive(const Action& action, double time_s) noexcept ANIMAC_NONBLOCKING {
  if (const auto* message = std::get_if<MidiMessage>(&action)) act(*message, time_s);
  if (const auto* set = std::get_if<SetValue>(&action)) act(*set);
  if (const auto* nudge = std::get_if<Nudge>(&action)) act(*nudge);
  if (const auto* release = std::get_if<Release>(&action)) act(*release);
}

void Desk::act(const MidiMessage& message, double time_s) noexcept {
  if (!message.is_control_change() || message.data1 > 127 || message.data2 > 127) return;
  for (Wire& wire : wires_[message.data1]) {
    if (wire.control.knob.channels[message.channel() - 1]) move(wire, message.data2, time_s);
  }
}

void Desk::act(const SetValue& set) noexcept {
  if (set.id < strips_.size() && std::isfinite(set.value)) replace(set.id, set.value, 0);
}

void Desk::act(const Nudge& nudge) noexcept {
  if (nudge.id >= strips_.size() || !std::isfinite(nudge.amount)) return;
  Strip& strip = touch(nudge.id);
  // Stop at the value's limits, or turning back would first have to unwind the excess.
  const Range limits = params_.spec(nudge.id).limits;
  const double heading = strip.base + strip.offset.goal;
  const double room_below = std::min(limits.min - heading, 0.0);
  const double room_above = std::max(limits.max - heading, 0.0);
  strip.offset.goal += std::clamp<double>(nudge.amount, room_below, room_above);
  strip.offset.time_constant_s = key_smooth_s;
}

void Desk::act(const Release& release) noexcept {
  if (release.id >= strips_.size()) return;
  Strip& strip = touch(release.id);
  strip.hold = strip.hold == Hold::taking || strip.hold == Hold::rig ? Hold::rig : Hold::returning;
  strip.replacement.time_constant_s = key_smooth_s;
  strip.factor = {strip.factor.now, 1, key_smooth_s};
  strip.offset = {strip.offset.now, 0, key_smooth_s};
  ++strip.releases;
}

void Desk::move(Wire& wire, int position, double time_s) noexcept {
  const Control& control = wire.control;
  const double output =
      std::lerp(double{control.first}, double{control.last}, share_of_travel(position));

  // A knob that creeps sends single ticks far apart. Spreading each over the wait for it turns
  // the staircase into a slope, and costs a quick move nothing.
  double time_constant_s = control.smooth_s;
  if (control.smooth_s > 0 && wire.position >= 0 && std::abs(position - wire.position) == 1) {
    const double wait_s = time_s - wire.moved_s;
    if (wait_s <= slowest_tick_s) time_constant_s = std::max(time_constant_s, 0.75 * wait_s);
  }
  wire.position = position;
  wire.moved_s = time_s;

  Strip& strip = touch(control.target);
  switch (control.blend) {
    case Blend::replace:
      replace(control.target, output, time_constant_s);
      break;
    case Blend::add:
      if (std::exchange(wire.releases, strip.releases) != strip.releases) wire.added = 0;
      strip.offset = {strip.offset.now, strip.offset.goal - wire.added + output, time_constant_s};
      wire.added = output;
      break;
    case Blend::multiply:
      strip.factor = {strip.factor.now, output, time_constant_s};
      break;
  }
}

void Desk::replace(ParamId id, double goal, double time_constant_s) noexcept {
  Strip& strip = touch(id);
  strip.hold = strip.hold == Hold::rig || strip.hold == Hold::taking ? Hold::taking : Hold::held;
  strip.replacement = {strip.replacement.now, goal, time_constant_s};
}

Desk::Strip& Desk::touch(ParamId id) noexcept {
  if (!std::exchange(strips_[id].touched, true)) touched_.push_back(id);
  return strips_[id];
}

double Desk::blend(ParamId id, double own, double step_s) noexcept {
  Strip& strip = strips_[id];
  if (strip.hold == Hold::taking) {
    strip.replacement.now = own;
    strip.hold = Hold::held;
  }
  if (strip.hold == Hold::returning) strip.replacement.goal = own;

  const Kind kind = params_.spec(id).kind;
  for (Glide* glide : {&strip.replacement, &strip.factor, &strip.offset}) {
    if (kind == Kind::choice) glide->now = glide->goal;
    if (kind == Kind::angle) glide->now = glide->goal + centred_deg(glide->now - glide->goal);
    glide->advance(step_s);
  }
  if (strip.hold == Hold::returning && strip.replacement.now == own) strip.hold = Hold::rig;

  strip.base = (strip.hold == Hold::rig ? own : strip.replacement.now) * strip.factor.now;
  return strip.base + strip.offset.now;
}

void Desk::apply(Values& values, double step_s) noexcept ANIMAC_NONBLOCKING {
  for (const ParamId id : touched_) values[id] = static_cast<float>(blend(id, values[id], step_s));
}

}  // namespace animac
