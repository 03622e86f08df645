#pragma once

#include <glm/vec2.hpp>

#include "rig/rig.hpp"

namespace animac {

// Roughly where one bone lies on the screen, so that a view can point it out.
class Silhouette {
 public:
  Silhouette(const Rig& rig, const Values& values, std::size_t bone);

  // Whether this point of the screen is on the bone, or within `margin` of it.
  bool covers(glm::vec2 point, float margin) const noexcept;

 private:
  glm::vec2 start_{0};
  glm::vec2 end_{0};
  float radius_ = 0;
};

}  // namespace animac
