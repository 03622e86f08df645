#include "show/hands.hpp"

namespace animac {
namespace {

using Dial = Hands::Dial;

constexpr float notch(Dial dial) noexcept {
  if (dial == Dial::r) return 0.005F;
  if (dial == Dial::zoom) return 0.05F;
  if (dial == Dial::refresh) return 2;
  return 5;  // degrees
}

void release(std::vector<Action>& actions, std::size_t bone) {
  actions.emplace_back(Release{param_id("bone.*.theta", bone)});
  actions.emplace_back(Release{param_id("bone.*.phi", bone)});
  actions.emplace_back(Release{param_id("bone.*.r", bone)});
}

}  // namespace

void Hands::choose(int steps) noexcept {
  const auto count = std::ssize(rig_.bones());
  if (count > 0) bone_ = (static_cast<std::ptrdiff_t>(bone_) + steps % count + count) % count;
}

std::optional<ParamId> Hands::target(Dial dial) const noexcept {
  if (dial == Dial::yaw) return param_id("camera.yaw");
  if (dial == Dial::pitch) return param_id("camera.pitch");
  if (dial == Dial::zoom) return param_id("camera.zoom");
  if (dial == Dial::refresh) return param_id("clock.refresh");
  if (rig_.bones().empty()) return std::nullopt;
  if (dial == Dial::theta) return param_id("bone.*.theta", bone_);
  return dial == Dial::phi ? param_id("bone.*.phi", bone_) : param_id("bone.*.r", bone_);
}

std::vector<Action> Hands::turn(Dial dial, float notches) const {
  const std::optional<ParamId> id = target(dial);
  if (!id) return {};
  return {Nudge{*id, notches * notch(dial)}};
}

std::vector<Action> Hands::release_bone() const {
  std::vector<Action> actions;
  if (!rig_.bones().empty()) release(actions, bone_);
  return actions;
}

std::vector<Action> Hands::release_all() const {
  std::vector<Action> actions;
  for (const Dial dial : {Dial::yaw, Dial::pitch, Dial::zoom, Dial::refresh}) {
    if (const auto id = target(dial)) actions.emplace_back(Release{*id});
  }
  for (std::size_t bone = 0; bone < rig_.bones().size(); ++bone) release(actions, bone);
  return actions;
}

}  // namespace animac
