#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "core/control/event.hpp"
#include "core/rig/rig.hpp"

namespace animac {

// A value that a key can turn: one of the rig's, or one of whichever bone is selected.
struct KeyParam {
  std::variant<RigParam, BoneParam> param;
  float notch = 1;  // in the value's own unit

  bool is_bone_param() const noexcept { return std::holds_alternative<BoneParam>(param); }
};

// Playing with no controller: one bone is selected, and each press turns something by a notch. It
// gives the actions to send.
class KeyControls {
 public:
  // `rig` outlives the hands.
  explicit KeyControls(const Rig& rig) noexcept : rig_(&rig) {}

  std::size_t bone() const noexcept { return bone_; }
  Action choose(std::size_t bone) noexcept;  // if the rig has it
  Action step(int bones) noexcept;           // on through the bones, or back, and round the ends

  // Nothing, for a bone's dial in a rig with no bones.
  std::optional<ParamId> target(const KeyParam& key_param) const noexcept;

  // A choice goes to the next of its words after the one in `values`, and round again.
  std::vector<Action> turn(const KeyParam& key_param, float notches, const Values& values) const;

  // These take keys and knobs alike off the values. The blackout and the tempo stay.
  std::vector<Action> release_bone() const;
  std::vector<Action> release_all() const;

 private:
  const Rig* rig_;
  std::size_t bone_ = 0;
};

}  // namespace animac
