#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "core/control/event.hpp"
#include "core/rig/rig.hpp"

namespace animac {

// A parameter that a key adjusts: one of the rig's, or one of the selected bone's.
struct KeyParam {
  std::variant<RigParam, BoneParam> param;
  float notch = 1;  // the step, in the parameter's unit

  bool is_bone_param() const noexcept { return std::holds_alternative<BoneParam>(param); }
};

// Playing from the computer keyboard: one bone is selected, and each key press steps a parameter.
// The methods return the actions to send.
class KeyControls {
 public:
  // `rig` must outlive this.
  explicit KeyControls(const Rig& rig) noexcept : rig_(&rig) {}

  std::size_t bone() const noexcept { return bone_; }
  Action choose(std::size_t bone) noexcept;  // ignored if there is no such bone
  Action step(int bones) noexcept;           // forward or back, wrapping at the ends

  // Empty for a bone parameter in a rig with no bones.
  std::optional<ParamId> target(const KeyParam& key_param) const noexcept;

  // A choice parameter advances from its word in `values` to the next, and wraps.
  std::vector<Action> turn(const KeyParam& key_param, float notches, const Values& values) const;

  // These release both keyboard and controller overrides. Blackout and tempo are kept.
  std::vector<Action> release_bone() const;
  std::vector<Action> release_all() const;

 private:
  const Rig* rig_;
  std::size_t bone_ = 0;
};

}  // namespace animac
