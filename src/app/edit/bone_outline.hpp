#pragma once

#include <glm/vec2.hpp>

#include "core/rig/angles.hpp"
#include "core/rig/camera.hpp"

namespace animac {

// The approximate outline of one bone on the screen, for picking and highlighting.
class BoneOutline {
 public:
  BoneOutline(const Rig& rig, const Values& values, std::size_t bone);
  BoneOutline(const Rig& rig, const Values& values, std::size_t bone, const PosedBone& posed);

  glm::vec2 start() const noexcept { return start_; }
  glm::vec2 end() const noexcept { return end_; }
  // The depth of the skin near a point that the bone covers.
  float depth_at(glm::vec2 point) const noexcept;

  // Whether this point of the screen is on the bone, or within `margin` of it.
  bool covers(glm::vec2 point, float margin) const noexcept;

 private:
  glm::vec2 start_{0};
  glm::vec2 end_{0};
  float radius_ = 0;
  float start_depth_ = 0;
  float end_depth_ = 0;
};

}  // namespace animac
