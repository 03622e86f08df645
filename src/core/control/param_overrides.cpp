#include "core/control/param_overrides.hpp"

#include <utility>

#include "core/base/maths.hpp"

namespace animac {

void ParamOverrides::Glide::advance(Kind kind, double step_s) noexcept {
  if (now == goal) return;
  const double gap = kind == Kind::angle ? centred_deg(now - goal) : now - goal;
  const double left = kind == Kind::choice ? 0 : gap * decay(step_s, smooth_s);
  now = std::abs(left) < 1e-6 ? goal : goal + left;
}

ParamOverrides::ParamOverrides(const Rig& rig)
    : params_(rig.params()), rest_(rig.rest()), overrides_(params_.size()) {
  touched_.reserve(overrides_.size());
  for (std::size_t id = 0; id < overrides_.size(); ++id)
    overrides_[id].base = {rest_[id], rest_[id]};
}

ParamOverrides::Override& ParamOverrides::touch(ParamId id) noexcept {
  if (!std::exchange(overrides_[id].touched, true)) touched_.push_back(id);
  ++overrides_[id].change_count;
  return overrides_[id];
}

void ParamOverrides::replace(ParamId id, double goal, double smooth_s) noexcept {
  Override& entry = touch(id);
  entry.base_source = BaseSource::held;
  entry.base = {entry.base.now, goal, smooth_s};
  entry.morph = {};
  entry.posed = false;
}

void ParamOverrides::multiply(ParamId id, double factor, double smooth_s) noexcept {
  Glide& glide = touch(id).factor;
  glide = {glide.now, factor, smooth_s};
}

void ParamOverrides::shift(ParamId id, double amount, double smooth_s) noexcept {
  Glide& glide = touch(id).offset;
  glide = {glide.now, glide.goal + amount, smooth_s};
}

// Clamps, or turning back from a limit would first have to undo the excess.
void ParamOverrides::nudge(ParamId id, double amount) noexcept {
  constexpr double key_smooth_s = 0.05;  // smooths over a keyboard's repeats
  const Range limits = spec(id).limits;
  const double room_below = std::min(limits.min - total(id), 0.0);
  const double room_above = std::max(limits.max - total(id), 0.0);
  shift(id, std::clamp(amount, room_below, room_above), key_smooth_s);
}

void ParamOverrides::glide(ParamId id, std::optional<double> goal, double smooth_s) noexcept {
  Override& entry = touch(id);
  const double now = spec(id).constrain(entry.base.now * entry.factor.now + entry.offset.now);
  entry = {.base_source = goal ? BaseSource::held : BaseSource::returning,
           .base = {now, goal.value_or(rest_[id]), smooth_s},
           .clear_count = entry.clear_count + 1,
           .change_count = entry.change_count,
           .posed = true,
           .touched = true};
}

void ParamOverrides::follow(ParamId id, double value) noexcept {
  glide(id, value, 0);
  overrides_[id].base.now = value;
  --overrides_[id].change_count;
}

void ParamOverrides::morph(ParamId id, std::optional<double> goal, double length_s) noexcept {
  glide(id, goal, 0);
  overrides_[id].morph = {overrides_[id].base.now, length_s, length_s};
}

double ParamOverrides::base(ParamId id) const noexcept {
  const Override& entry = overrides_[id];
  return entry.morph.left_s > 0 ? entry.base.now : entry.base.goal;
}

double ParamOverrides::scene_offset(ParamId id) const noexcept {
  const double offset = overrides_[id].posed ? base(id) - rest_[id] : 0;
  return spec(id).kind == Kind::angle ? centred_deg(offset) : offset;
}

double ParamOverrides::scene_factor(ParamId id) const noexcept {
  return overrides_[id].posed && rest_[id] != 0 ? base(id) / rest_[id] : 1;
}

void ParamOverrides::clear_scene_base(ParamId id) noexcept {
  Override& entry = overrides_[id];
  entry.base_source = BaseSource::rig;
  entry.base = {rest_[id], rest_[id]};
  entry.morph = {};
  entry.posed = false;
}

void ParamOverrides::adopt_as_offset(ParamId id) noexcept {
  Override& entry = overrides_[id];
  if (!entry.posed) return;
  entry.offset.now += entry.base.now - rest_[id];
  entry.offset.goal += scene_offset(id);
  clear_scene_base(id);
}

void ParamOverrides::adopt_as_factor(ParamId id) noexcept {
  Override& entry = overrides_[id];
  if (!entry.posed || rest_[id] == 0) return;
  entry.factor.now *= entry.base.now / rest_[id];
  entry.factor.goal *= scene_factor(id);
  clear_scene_base(id);
}

double ParamOverrides::blend(ParamId id, double own, double step_s) noexcept {
  Override& entry = overrides_[id];
  Glide& base = entry.base;
  if (entry.base_source != BaseSource::held) base.goal = own;
  if (entry.base_source == BaseSource::rig) base.now = own;

  const Kind kind = spec(id).kind;
  Morph& morph = entry.morph;
  morph.left_s = std::max(morph.left_s - step_s, 0.0);
  if (morph.left_s > 0) {
    const double gap =
        kind == Kind::angle ? centred_deg(morph.from - base.goal) : morph.from - base.goal;
    const double left = smoothstep(static_cast<float>(morph.left_s / morph.length_s));
    base.now = base.goal + gap * (kind == Kind::choice ? std::round(left) : left);
  } else {
    base.advance(kind, step_s);
    if (entry.base_source == BaseSource::returning && base.now == own)
      entry.base_source = BaseSource::rig;
  }
  entry.factor.advance(Kind::number, step_s);
  entry.offset.advance(kind, step_s);
  return base.now * entry.factor.now + entry.offset.now;
}

void ParamOverrides::set_underlying(std::span<const ParamId> ids, const Values& values) noexcept {
  for (const ParamId id : ids) {
    if (overrides_[id].base_source == BaseSource::rig)
      overrides_[id].base = {values[id], values[id]};
  }
}

void ParamOverrides::apply(Values& values, double step_s) noexcept {
  for (const ParamId id : touched_) {
    values[id] = static_cast<float>(
        std::clamp<double>(blend(id, values[id], step_s), -spec::vast, spec::vast));
  }
}

void ParamOverrides::migrate_from(ParamId id, const ParamOverrides& old, ParamId old_id) noexcept {
  if (old.overrides_[old_id].touched) touch(id) = old.overrides_[old_id];
}

void ParamOverrides::archive(StateArchive& state) {
  const auto visit = [&](ParamId id) {
    if (!state.open_parameter("override", id)) return;
    Override entry = overrides_[id];
    state.bounded(entry.base_source, BaseSource::rig, BaseSource::returning);
    state(entry.posed);
    for (Glide* glide : {&entry.base, &entry.factor, &entry.offset})
      state(glide->goal, glide->now, glide->smooth_s);
    state(entry.morph.from, entry.morph.left_s, entry.morph.length_s);
    state.bounded(entry.clear_count, 0, ~0U);
    state.bounded(entry.change_count, 0, ~0U);
    if (!state.restores()) return;
    entry.morph.left_s = std::min(entry.morph.left_s, entry.morph.length_s);
    entry.touched = true;
    touch(id) = entry;
  };
  if (!state.visits_all()) return void(std::ranges::for_each(touched_, visit));
  for (ParamId id = 0; id < overrides_.size(); ++id) visit(id);
}

}  // namespace animac
