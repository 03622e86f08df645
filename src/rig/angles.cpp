#include "rig/angles.hpp"

#include "rig/rotation.hpp"

namespace animac {

Angles angles_of(const Values& values, std::size_t bone) noexcept {
  return {values[param_id("bone.*.theta", bone)], values[param_id("bone.*.phi", bone)],
          values[param_id("bone.*.twist", bone)]};
}

Angles angles_for(const glm::dmat3& axes, const Angles& near) noexcept {
  constexpr double degree = radians(1);
  const glm::dvec3& along = axes[1];
  const double level = std::hypot(along.x, along.z);
  // Along the vertical any heading will do.
  double theta = level > 1e-6 ? std::atan2(along.z, along.x) / degree : near.theta_deg;
  double phi = std::atan2(level, along.y) / degree;
  if (std::abs(centred_deg(theta - near.theta_deg)) > 90) {
    theta += 180;
    phi = -phi;
  }
  const glm::dvec3 u = rotation(Axis::z, phi) * rotation(Axis::y, theta) * axes[0];
  return {positive_deg(theta), centred_deg(phi), std::atan2(u.z, u.x) / degree};
}

glm::dmat3 joint_axes(const Rig& rig, const Values& values, std::span<const PosedBone> posed,
                      std::size_t bone) noexcept {
  const int parent = rig.bones()[bone].parent;
  const bool relative = as_choice<Joint>(values[param_id("bone.*.joint", bone)]) == Joint::relative;
  return relative && parent != navel ? posed[parent].end.axes : glm::dmat3(1);
}

}  // namespace animac
