#pragma once

#include <optional>
#include <vector>

#include "show/silhouette.hpp"

namespace animac {

// The nearest bone under a point of the screen, or else the nearest within `margin` of it.
std::optional<std::size_t> bone_at(const Rig& rig, const Values& values, glm::vec2 point,
                                   float margin);

// A bone that is being dragged in the picture: it swings about its joint to follow the pointer.
class BoneDrag {
 public:
  BoneDrag(const Rig& rig, const Values& values, std::size_t bone, glm::vec2 from);

  // How far its values are then from where they were. `in_depth` swings it toward the eye as the
  // pointer goes down, and away as it goes up.
  std::vector<Setting> changes(glm::vec2 to, bool in_depth);

 private:
  std::size_t bone_;
  glm::vec2 from_, joint_;
  glm::dmat3 view_;  // from its joint's axes
  glm::dmat3 axes_;  // its own, in the view
  Angles start_, last_;
  bool carries_children_;  // which would spin with theta, unless its twist made up for that
};

}  // namespace animac
