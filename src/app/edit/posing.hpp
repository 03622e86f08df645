#pragma once

#include <optional>
#include <vector>

#include "app/edit/bone_outline.hpp"
#include "core/engine/program.hpp"

namespace animac {

// The nearest bone under a point of the screen, or else the nearest within `margin` of it.
std::optional<std::size_t> bone_at(const Rig& rig, const Values& values, glm::vec2 point,
                                   float margin);

// Drags a bone in the picture: it rotates about its joint to follow the pointer.
class BoneDrag {
 public:
  BoneDrag(const Rig& rig, const Values& values, std::size_t bone, glm::vec2 from);

  // Each parameter's change since the drag began. With `in_depth`, the bone swings toward the eye
  // as the pointer goes down, and away as it goes up.
  std::vector<ParamValue> changes(glm::vec2 to, bool in_depth);

 private:
  std::size_t bone_;
  glm::vec2 from_, joint_;
  glm::dmat3 view_;  // from its joint's axes
  glm::dmat3 axes_;  // its own, in the view
  Angles start_, last_;
  bool carries_children_;  // they would spin with theta, unless twist compensated
};

// Drags a hand or a foot, with its limb following. If a reach controls it, the reach's target is
// moved; if not, the two bones before it are solved by inverse kinematics.
class LimbDrag {
 public:
  // Empty unless a reach ends at the bone or its parent, or the bone is the last of a limb.
  static std::optional<LimbDrag> of(const Program& program, const Values& values, std::size_t bone,
                                    glm::vec2 from);

  // As in BoneDrag. `in_depth` moves it toward the eye as the pointer goes down.
  std::vector<ParamValue> changes(glm::vec2 to, bool in_depth) const;

 private:
  LimbDrag(const Rig& rig, const Values& values, std::vector<std::size_t> bones, glm::vec2 from);

  Rig rig_;
  Values start_;
  std::vector<std::size_t> bones_;
  glm::vec2 from_;
  glm::dmat3 to_world_;  // from pointer movement
  std::optional<ParamId> target_;
};

}  // namespace animac
