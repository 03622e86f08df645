#include "app/live/input/key_controls.hpp"

#include <cmath>

namespace animac {

Action KeyControls::choose(std::size_t bone) noexcept {
  if (bone < rig_->bones().size()) bone_ = bone;
  return ControlCommand{CommandType::bone, static_cast<int>(bone_) + 1};
}

Action KeyControls::step(int bones) noexcept {
  const auto count = std::max<std::ptrdiff_t>(std::ssize(rig_->bones()), 1);
  return choose((static_cast<std::ptrdiff_t>(bone_) + bones % count + count) % count);
}

std::optional<ParamId> KeyControls::target(const KeyParam& key_param) const noexcept {
  if (const auto* param = std::get_if<RigParam>(&key_param.param)) return param_id(*param);
  const auto* param = std::get_if<BoneParam>(&key_param.param);
  if (param == nullptr || rig_->bones().empty()) return std::nullopt;
  return param_id(*param, bone_);
}

std::vector<Action> KeyControls::turn(const KeyParam& key_param, float notches,
                                      const Values& values) const {
  const std::optional<ParamId> id = target(key_param);
  if (!id) return {};
  const ParamSpec& spec = rig_->params().spec(*id);
  if (spec.kind != Kind::choice) return {Nudge{*id, notches * key_param.notch}};
  return {SetValue{*id, std::fmod(values[*id] + 1, static_cast<float>(spec.words.size()))}};
}

std::vector<Action> KeyControls::release_bone() const {
  std::vector<Action> actions;
  for (ParamId id = param_id("bone.*.theta", bone_); rig_->params().bone_of(id) == bone_; ++id)
    actions.emplace_back(Release{id});
  return actions;
}

std::vector<Action> KeyControls::release_all() const {
  std::vector<Action> actions{ControlCommand{CommandType::neutral}, NotesOff{}};
  for (ParamId id = 0; id < spec::rig_rows.size(); ++id) {
    const bool stays = id == param_id("beam.blackout") || id == param_id("tempo.bpm");
    if (!stays && !spec::rig_rows[id].is_pose()) actions.emplace_back(Release{id});
  }
  return actions;
}

}  // namespace animac
