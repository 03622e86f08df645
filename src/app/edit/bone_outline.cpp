#include "app/edit/bone_outline.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "core/base/maths.hpp"

namespace animac {

BoneOutline::BoneOutline(const Rig& rig, const Values& values, std::size_t bone)
    : BoneOutline(rig, values, bone, pose(rig, values).at(bone)) {}

BoneOutline::BoneOutline(const Rig& rig, const Values& values, std::size_t bone,
                         const PosedBone& posed) {
  const Camera camera(values);
  const glm::vec3 start = camera.to_view(posed.start.position);
  const glm::vec3 end = camera.to_view(posed.end.position);
  start_ = camera.lens.project(start);
  start_depth_ = start.z;
  end_depth_ = end.z;
  end_ = camera.lens.project(end);
  radius_ =
      static_cast<float>(stretched_r(values, bone)) * std::ranges::max(rig.bones()[bone].profile) *
      std::abs(values[param_id("camera.zoom")]) * camera.lens.magnification((start.z + end.z) / 2);
}

float BoneOutline::depth_at(glm::vec2 point) const noexcept {
  const glm::vec2 axis = end_ - start_;
  const float share = saturate(glm::dot(point - start_, axis) / glm::dot(axis, axis));
  const float across = glm::distance(point, start_ + share * axis);
  return mix(start_depth_, end_depth_, share) +
         std::sqrt(positive_part(radius_ * radius_ - across * across));
}

bool BoneOutline::covers(glm::vec2 point, float margin) const noexcept {
  const glm::vec2 axis = end_ - start_;
  const float length = glm::length(axis);
  const float reach = radius_ + margin;
  if (length < reach) return glm::distance(point, start_ + axis / 2.0F) <= reach + length / 2;

  const glm::vec2 offset = point - start_;
  const float along = glm::dot(offset, axis) / length;
  const float across = (offset.x * axis.y - offset.y * axis.x) / length;
  return std::abs(across) <= reach && along >= -margin && along <= length + margin;
}

}  // namespace animac
