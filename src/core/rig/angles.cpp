#include "core/rig/angles.hpp"

#include "core/rig/rotation.hpp"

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

// The product of the three rotations, expanded.
glm::dquat quaternion_of(const Angles& angles) noexcept {
  const double sum = radians(angles.theta_deg + angles.twist_deg) / 2;
  const double gap = radians(angles.theta_deg - angles.twist_deg) / 2;
  const double cos = std::cos(radians(angles.phi_deg) / 2);
  const double sin = std::sin(radians(angles.phi_deg) / 2);
  return {cos * std::cos(sum), sin * std::sin(gap), -cos * std::sin(sum), -sin * std::cos(gap)};
}

Angles angles_for(const glm::dquat& turn, const Angles& near) noexcept {
  constexpr double degree = radians(1);
  const double cos = std::sqrt(turn.w * turn.w + turn.y * turn.y);
  const double sin = std::sqrt(turn.x * turn.x + turn.z * turn.z);
  const double sum = std::atan2(-turn.y, turn.w) / degree;
  const double gap = std::atan2(turn.x, -turn.z) / degree;
  // Along the vertical any heading will do.
  if (sin < 1e-7) return {near.theta_deg, 0, 2 * sum - near.theta_deg};
  if (cos < 1e-7) return {near.theta_deg, 180, near.theta_deg - 2 * gap};
  const double phi = 2 * std::atan2(sin, cos) / degree;
  const auto short_way = [](double degrees) {
    return degrees - 360 * std::floor(degrees / 360 + 0.5);
  };
  const double flip = std::abs(short_way(sum + gap - near.theta_deg)) <= 90 ? 0 : 180;
  return {180 + short_way(sum + gap + flip - 180), flip == 0 ? phi : -phi,
          short_way(sum - gap + flip)};
}

void set_angles(Values& values, std::size_t bone, const Angles& angles) noexcept {
  const auto set = [&](BoneParam param, double degrees) {
    values[param_id(param, bone)] = spec::bone_rows[param.index].constrain(degrees);
  };
  set("bone.*.theta", angles.theta_deg);
  set("bone.*.phi", angles.phi_deg);
  set("bone.*.twist", angles.twist_deg);
}

glm::dquat rotation_between(const glm::dvec3& from, const glm::dvec3& to,
                            const glm::dvec3& spare) noexcept {
  const double lengths = std::sqrt(glm::dot(from, from) * glm::dot(to, to));
  if (!(lengths > 1e-24)) return {1, 0, 0, 0};
  const double agreement = lengths + glm::dot(from, to);
  if (agreement > 1e-12 * lengths) return glm::normalize(glm::dquat(agreement, cross(from, to)));
  glm::dvec3 axis = cross(from, cross(spare, from));
  if (glm::length(axis) < 1e-9 * glm::dot(from, from)) axis = cross(from, glm::dvec3(1, 0.3, 0.1));
  return {0, glm::normalize(axis)};
}

glm::dquat partial_rotation(const glm::dquat& turn, double share) noexcept {
  const glm::dvec3 axis(turn.x, turn.y, turn.z);
  const double sin = glm::length(axis);
  if (sin < 1e-12) return {1, 0, 0, 0};
  const double half = std::copysign(std::atan2(sin, std::abs(turn.w)), turn.w) * share;
  return {std::cos(half), axis * (std::sin(half) / sin)};
}

glm::dmat3 joint_axes(const Rig& rig, const Values& values, std::span<const PosedBone> posed,
                      std::size_t bone) noexcept {
  const int parent = rig.bones()[bone].parent;
  const bool relative = as_choice<Joint>(values[param_id("bone.*.joint", bone)]) == Joint::relative;
  return relative && parent != navel ? posed[parent].end.axes : glm::dmat3(1);
}

}  // namespace animac
