#include "core/control/param_overrides.hpp"

#include <utility>

#include "core/base/maths.hpp"

namespace animac {

void Strips::Glide::advance(Kind kind, double step_s) noexcept {
  if (now == goal) return;
  const double gap = kind == Kind::angle ? centred_deg(now - goal) : now - goal;
  const double left = kind == Kind::choice ? 0 : gap * decay(step_s, smooth_s);
  now = std::abs(left) < 1e-6 ? goal : goal + left;
}

Strips::Strips(const Rig& rig) : params_(rig.params()), rest_(rig.rest()), strips_(params_.size()) {
  touched_.reserve(strips_.size());
  for (std::size_t id = 0; id < strips_.size(); ++id) strips_[id].base = {rest_[id], rest_[id]};
}

Strips::Strip& Strips::touch(ParamId id) noexcept {
  if (!std::exchange(strips_[id].touched, true)) touched_.push_back(id);
  ++strips_[id].moves;
  return strips_[id];
}

void Strips::replace(ParamId id, double goal, double smooth_s) noexcept {
  Strip& strip = touch(id);
  strip.hold = Hold::held;
  strip.base = {strip.base.now, goal, smooth_s};
  strip.morph = {};
  strip.posed = false;
}

void Strips::multiply(ParamId id, double factor, double smooth_s) noexcept {
  Glide& glide = touch(id).factor;
  glide = {glide.now, factor, smooth_s};
}

void Strips::shift(ParamId id, double amount, double smooth_s) noexcept {
  Glide& glide = touch(id).offset;
  glide = {glide.now, glide.goal + amount, smooth_s};
}

// Past a limit, turning back would first have to unwind the excess.
void Strips::nudge(ParamId id, double amount) noexcept {
  constexpr double key_smooth_s = 0.05;  // bridges a keyboard's repeats
  const Range limits = spec(id).limits;
  const double room_below = std::min(limits.min - total(id), 0.0);
  const double room_above = std::max(limits.max - total(id), 0.0);
  shift(id, std::clamp(amount, room_below, room_above), key_smooth_s);
}

void Strips::glide(ParamId id, std::optional<double> goal, double smooth_s) noexcept {
  Strip& strip = touch(id);
  const double now = spec(id).admit(strip.base.now * strip.factor.now + strip.offset.now);
  strip = {.hold = goal ? Hold::held : Hold::returning,
           .base = {now, goal.value_or(rest_[id]), smooth_s},
           .clearings = strip.clearings + 1,
           .moves = strip.moves,
           .posed = true,
           .touched = true};
}

void Strips::follow(ParamId id, double value) noexcept {
  glide(id, value, 0);
  strips_[id].base.now = value;
  --strips_[id].moves;
}

void Strips::morph(ParamId id, std::optional<double> goal, double length_s) noexcept {
  glide(id, goal, 0);
  strips_[id].morph = {strips_[id].base.now, length_s, length_s};
}

double Strips::base(ParamId id) const noexcept {
  const Strip& strip = strips_[id];
  return strip.morph.left_s > 0 ? strip.base.now : strip.base.goal;
}

double Strips::posed_offset(ParamId id) const noexcept {
  const double offset = strips_[id].posed ? base(id) - rest_[id] : 0;
  return spec(id).kind == Kind::angle ? centred_deg(offset) : offset;
}

double Strips::posed_factor(ParamId id) const noexcept {
  return strips_[id].posed && rest_[id] != 0 ? base(id) / rest_[id] : 1;
}

void Strips::unpose(ParamId id) noexcept {
  Strip& strip = strips_[id];
  strip.hold = Hold::rig;
  strip.base = {rest_[id], rest_[id]};
  strip.morph = {};
  strip.posed = false;
}

void Strips::adopt_as_offset(ParamId id) noexcept {
  Strip& strip = strips_[id];
  if (!strip.posed) return;
  strip.offset.now += strip.base.now - rest_[id];
  strip.offset.goal += posed_offset(id);
  unpose(id);
}

void Strips::adopt_as_factor(ParamId id) noexcept {
  Strip& strip = strips_[id];
  if (!strip.posed || rest_[id] == 0) return;
  strip.factor.now *= strip.base.now / rest_[id];
  strip.factor.goal *= posed_factor(id);
  unpose(id);
}

double Strips::blend(ParamId id, double own, double step_s) noexcept {
  Strip& strip = strips_[id];
  Glide& base = strip.base;
  if (strip.hold != Hold::held) base.goal = own;
  if (strip.hold == Hold::rig) base.now = own;

  const Kind kind = spec(id).kind;
  Morph& morph = strip.morph;
  morph.left_s = std::max(morph.left_s - step_s, 0.0);
  if (morph.left_s > 0) {
    const double gap =
        kind == Kind::angle ? centred_deg(morph.from - base.goal) : morph.from - base.goal;
    const double left = smoothstep(static_cast<float>(morph.left_s / morph.length_s));
    base.now = base.goal + gap * (kind == Kind::choice ? std::round(left) : left);
  } else {
    base.advance(kind, step_s);
    if (strip.hold == Hold::returning && base.now == own) strip.hold = Hold::rig;
  }
  strip.factor.advance(Kind::number, step_s);
  strip.offset.advance(kind, step_s);
  return base.now * strip.factor.now + strip.offset.now;
}

void Strips::underlie(std::span<const ParamId> ids, const Values& values) noexcept {
  for (const ParamId id : ids) {
    if (strips_[id].hold == Hold::rig) strips_[id].base = {values[id], values[id]};
  }
}

void Strips::apply(Values& values, double step_s) noexcept {
  for (const ParamId id : touched_) {
    values[id] = static_cast<float>(
        std::clamp<double>(blend(id, values[id], step_s), -spec::vast, spec::vast));
  }
}

void Strips::inherit(ParamId id, const Strips& old, ParamId old_id) noexcept {
  if (old.strips_[old_id].touched) touch(id) = old.strips_[old_id];
}

}  // namespace animac
