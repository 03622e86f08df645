#include "app/live/input/key_controls.hpp"

#include <cmath>

namespace animac {

Action Hands::choose(std::size_t bone) noexcept {
  if (bone < rig_->bones().size()) bone_ = bone;
  return Order{Verb::bone, static_cast<int>(bone_) + 1};
}

Action Hands::step(int bones) noexcept {
  const auto count = std::max<std::ptrdiff_t>(std::ssize(rig_->bones()), 1);
  return choose((static_cast<std::ptrdiff_t>(bone_) + bones % count + count) % count);
}

std::optional<ParamId> Hands::target(const Dial& dial) const noexcept {
  if (const auto* param = std::get_if<RigParam>(&dial.param)) return param_id(*param);
  const auto* param = std::get_if<BoneParam>(&dial.param);
  if (param == nullptr || rig_->bones().empty()) return std::nullopt;
  return param_id(*param, bone_);
}

std::vector<Action> Hands::turn(const Dial& dial, float notches, const Values& values) const {
  const std::optional<ParamId> id = target(dial);
  if (!id) return {};
  const ParamSpec& spec = rig_->params().spec(*id);
  if (spec.kind != Kind::choice) return {Nudge{*id, notches * dial.notch}};
  return {SetValue{*id, std::fmod(values[*id] + 1, static_cast<float>(spec.words.size()))}};
}

std::vector<Action> Hands::release_bone() const {
  std::vector<Action> actions;
  for (ParamId id = param_id("bone.*.theta", bone_); rig_->params().bone_of(id) == bone_; ++id)
    actions.emplace_back(Release{id});
  return actions;
}

std::vector<Action> Hands::release_all() const {
  std::vector<Action> actions{Order{Verb::neutral}};
  for (ParamId id = 0; id < spec::rig_rows.size(); ++id) {
    const bool stays = id == param_id("beam.blackout") || id == param_id("tempo.bpm");
    if (!stays && !spec::rig_rows[id].is_pose()) actions.emplace_back(Release{id});
  }
  return actions;
}

}  // namespace animac
