#include "core/control/scenes.hpp"

#include "core/base/maths.hpp"
#include "core/control/control.hpp"

namespace animac {

SceneStore::SceneStore(const Rig& rig, const std::vector<Scene>& scenes)
    : rig_(rig), from_(rig.rest()), to_(rig.rest()) {
  pages_.reserve(max_scenes);
  for (int i = 0; i < max_scenes; ++i)
    pages_.push_back({BoundedVector<ParamValue>(rig.params().size())});
  for (const Scene& scene : scenes) {
    Page& page = pages_.at(scene.number - 1);
    page.settings.clear();
    for (const ParamValue& setting : scene.settings) page.settings.push_back(setting);
    page.written = true;
    page.whole = scene.whole;
    if (scene.time_s) page.time_s = scene.time_s;
  }
}

int SceneStore::highest() const noexcept {
  int number = max_scenes;
  while (number > 0 && !has(number)) --number;
  return number;
}

// Only what differs from the rig is kept, so a scene follows later edits to the rest.
void SceneStore::store(int number, const ParamOverrides& overrides,
                       const NotificationSender& notifier) noexcept {
  if (number < 1 || number > max_scenes) return;
  Page& page = pages_[number - 1];
  page.settings.clear();
  page.written = page.whole = page.stored = true;
  ++stores_;
  for (const ParamId id : overrides.touched()) {
    const float value = overrides.spec(id).constrain(overrides.total(id));
    if (overrides.spec(id).is_pose() && value != rig_.rest()[id])
      page.settings.push_back({id, value});
  }
  if (!notifier.has_room(page.settings.size() + 1)) return;
  for (const ParamValue& setting : page.settings) notifier.post(setting);
  notifier.post(ControlCommand{CommandType::store, number});
}

void SceneStore::neutral(double time_s, ParamOverrides& overrides) const noexcept {
  for (const ParamId id : overrides.touched()) {
    if (rig_.params().spec(id).is_pose()) overrides.morph(id, std::nullopt, time_s);
  }
}

void SceneStore::recall(int number, double usual_time_s, ParamOverrides& overrides) const noexcept {
  if (!has(number)) return;
  const Page& page = pages_[number - 1];
  const double time_s = page.time_s.value_or(usual_time_s);
  if (page.whole) neutral(time_s, overrides);
  for (const auto [id, value] : page.settings) overrides.morph(id, value, time_s);
}

void SceneStore::blend(int from, int to, double share, ParamOverrides& overrides) noexcept {
  if (!has(from) || !has(to)) return;
  const Page& first = pages_[from - 1];
  const Page& second = pages_[to - 1];
  if (first.whole || second.whole) {
    for (const ParamId id : overrides.touched()) {
      if (overrides.spec(id).is_pose())
        overrides.glide(id, std::nullopt, Control::default_smooth_s);
    }
  }
  for (const auto [id, value] : first.settings) from_[id] = value;
  for (const auto [id, value] : second.settings) to_[id] = value;
  for (const Page* page : {&first, &second}) {
    for (const ParamValue& setting : page->settings) {
      const ParamId id = setting.id;
      const double way = double{to_[id]} - from_[id];
      const Kind kind = overrides.spec(id).kind;
      const double part = kind == Kind::choice ? std::round(share) : share;
      overrides.glide(id, from_[id] + part * (kind == Kind::angle ? centred_deg(way) : way),
                      Control::default_smooth_s);
    }
  }
  from_ = to_ = rig_.rest();  // the same size, so this does not allocate
}

void SceneStore::migrate_from(const SceneStore& old, const std::bitset<max_scenes>& scenes,
                              std::span<const std::optional<ParamId>> new_ids) noexcept {
  for (std::size_t i = 0; i < pages_.size(); ++i) {
    if (!scenes[i] || !old.pages_[i].stored) continue;
    Page& page = pages_[i];
    page.settings.clear();
    page.written = page.whole = page.stored = true;
    ++stores_;
    for (const auto [id, value] : old.pages_[i].settings) {
      if (const auto new_id = new_ids[id]) page.settings.push_back({*new_id, value});
    }
  }
}

void SceneStore::archive(StateArchive& state) {
  for (int number = 1; number <= max_scenes; ++number) {
    Page& page = pages_[number - 1];
    if (!(page.stored || state.restores()) || !state.open("scene", number)) continue;
    if (state.restores()) {
      page.written = page.whole = page.stored = true;
      ++stores_;
      page.settings.clear();
      for (ParamId id = 0; id < rig_.params().size(); ++id) {
        float value = rig_.rest()[id];
        if (!state.open_parameter("scene", id, number)) continue;
        state(value);
        page.settings.push_back({id, rig_.params().spec(id).constrain(value)});
      }
    } else {
      for (auto& [id, value] : page.settings) {
        if (state.open_parameter("scene", id, number)) state(value);
      }
    }
  }
}

}  // namespace animac
