#include "show/hands.hpp"

#include <cmath>

namespace animac {

Hands::Hands(const Act& act) : rig_(act.rig) {
  for (const Control& control : act.controls) in_reach_.insert(control.target);
}

void Hands::choose(std::size_t bone) noexcept {
  if (bone < rig_.bones().size()) bone_ = bone;
}

void Hands::step(int bones) noexcept {
  const auto count = std::ssize(rig_.bones());
  if (count > 0) bone_ = (static_cast<std::ptrdiff_t>(bone_) + bones % count + count) % count;
}

std::optional<ParamId> Hands::target(const Dial& dial) const noexcept {
  if (const auto* param = std::get_if<RigParam>(&dial.param)) return param_id(*param);
  const auto* param = std::get_if<BoneParam>(&dial.param);
  if (param == nullptr || rig_.bones().empty()) return std::nullopt;
  return param_id(*param, bone_);
}

std::vector<Action> Hands::turn(const Dial& dial, float notches, const Values& values) {
  const std::optional<ParamId> id = target(dial);
  if (!id) return {};
  in_reach_.insert(*id);
  const ParamSpec& spec = rig_.params().spec(*id);
  if (spec.kind != Kind::choice) return {Nudge{*id, notches * dial.notch}};
  return {SetValue{*id, std::fmod(values[*id] + 1, static_cast<float>(spec.words.size()))}};
}

std::vector<Action> Hands::release_bone() const {
  const ParamId first = param_id("bone.*.theta", bone_);
  std::vector<Action> actions;
  for (const ParamId id : in_reach_) {
    if (id >= first && id < first + spec::bone_rows.size()) actions.emplace_back(Release{id});
  }
  return actions;
}

std::vector<Action> Hands::release_all() const {
  std::vector<Action> actions;
  actions.reserve(in_reach_.size());
  for (const ParamId id : in_reach_) actions.emplace_back(Release{id});
  return actions;
}

}  // namespace animac
