#include "core/beam/speed/dimmer.hpp"

#include "core/beam/exposure.hpp"

namespace animac {
namespace {

constexpr ParamId skin_id = param_id("shade.skin");
constexpr ParamId outline_id = param_id("shade.outline");

}  // namespace

Dimmer::Dimmer(const Rig& rig)
    : balance_(rig.bones().size()),
      undimmed_(rig.rest()),
      skin_at_rest_(rig.rest()[skin_id]),
      outline_at_rest_(rig.rest()[outline_id]) {
  const Values& rest = rig.rest();
  float brightest = 0;
  for (std::size_t bone = 0; bone < balance_.size(); ++bone) {
    balance_[bone] = rest[param_id("bone.*.brightness", bone)];
    if (rest[param_id("bone.*.length", bone)] > 0 || rest[param_id("bone.*.r", bone)] > 0)
      brightest = std::max(brightest, balance_[bone]);
  }
  for (float& level : balance_) level = brightest > 0 ? std::min(level / brightest, 1.0F) : 1;
}

const Values& Dimmer::undim(const Values& values) noexcept {
  actual_ = planned_ = &values;
  const auto raise = [&](ParamId id, float level) {
    if (!(level > values[id])) return;
    if (!is_dimming()) std::ranges::copy(values, undimmed_.begin());
    planned_ = &undimmed_;
    undimmed_[id] = level;
  };
  for (std::size_t bone = 0; bone < balance_.size(); ++bone)
    raise(param_id("bone.*.brightness", bone), balance_[bone]);

  // Skin and outline are two ways to draw a bone, so either may take over the other's time.
  const bool is_dark = values[skin_id] == 0 && values[outline_id] == 0;
  const float skin = is_dark ? skin_at_rest_ : values[skin_id];
  const float outline = is_dark ? outline_at_rest_ : values[outline_id];
  if (const float brighter = std::max(skin, outline); brighter > 0) {
    raise(skin_id, skin / brighter);
    raise(outline_id, outline / brighter);
  }
  return *planned_;
}

Dimmer::Level Dimmer::level_of(const Chain& chain, const ViewScene& scene) const noexcept {
  const std::size_t bone = scene.bone_of(*chain.solid);
  const auto level = [&](const Values& values) {
    return values[param_id("bone.*.brightness", bone)] *
           brightness_of_kind(chain, values[skin_id], values[outline_id]);
  };
  return {level(*actual_), level(*planned_)};
}

}  // namespace animac
