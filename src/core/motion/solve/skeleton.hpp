#pragma once

#include "core/base/paced_yield.hpp"
#include "core/rig/angles.hpp"

namespace animac {

// Three consecutive parameters, as a vector.
inline glm::dvec3 point_at(const Values& values, ParamId x) noexcept {
  return {values[x], values[x + 1], values[x + 2]};
}

constexpr ParamId row_id(std::size_t bone, std::size_t row) noexcept {
  return param_id("bone.*.theta", bone) + static_cast<ParamId>(row);
}

inline glm::dvec3 unit_or_zero(const glm::dvec3& vector) noexcept {
  const double length = glm::length(vector);
  return length > 1e-12 ? vector / length : glm::dvec3(0);
}

// The part of a vector that is perpendicular to a unit axis.
inline glm::dvec3 perpendicular_part(const glm::dvec3& vector, const glm::dvec3& axis) noexcept {
  return vector - glm::dot(vector, axis) * axis;
}

void apply_limits(const Rig& rig, std::size_t bone, Values& values) noexcept;

// Lets a solver work with world positions and rotations, and writes the results back to the
// parameters, within each joint's limits. A change shows in the pose only after `place` is called
// for the bone.
class Skeleton {
 public:
  // All of a bone's parameters that a solver may change.
  using BoneState = std::array<float, x_row + 3>;

  // Both must outlive this.
  Skeleton(const Rig& figure, Values& now, std::span<PosedBone> posed, Yield yield = {}) noexcept
      : rig(figure), values(now), paced(yield), posed_(posed) {}

  const Rig& rig;
  Values& values;
  PacedYield paced;  // `place` counts for most of a solver's work

  const PosedBone& operator[](std::size_t bone) const noexcept { return posed_[bone]; }
  const JointConstraints& constraints(std::size_t bone) const noexcept {
    return rig.bones()[bone].constraints;
  }
  bool is_relative(std::size_t bone) const noexcept {
    return as_choice<Joint>(values[param_id("bone.*.joint", bone)]) == Joint::relative;
  }
  // Where its offset starts, and the axes that it and its angles are measured in.
  BoneEnd joint(std::size_t bone) const noexcept;
  // Transforms a point from the axes at a bone's end to world space. With no bone, it is unchanged.
  glm::dvec3 to_world(std::optional<std::size_t> bone, const glm::dvec3& point) const noexcept;
  // The rotation axis of an angle, or the direction of a length or an offset, as it increases.
  glm::dvec3 axis_of(std::size_t bone, std::size_t row) const noexcept;

  void place(std::span<const std::size_t> bones) noexcept {
    pose(rig, values, bones, posed_);
    paced.after(300 * bones.size());
  }
  void place(std::size_t bone) noexcept { place({&bone, 1}); }
  void place_limb(std::size_t bone) noexcept { place(rig.limb(bone)); }

  void set(std::size_t bone, std::size_t row, double value) noexcept;
  // Rotates a bone about its start, in world axes, as far as its joint allows.
  void turn(std::size_t bone, const glm::dquat& by) noexcept;
  // The same, and its descendants with absolute joints rotate with it.
  void turn_limb(std::size_t bone, const glm::dquat& by) noexcept;
  void shift(std::size_t bone, const glm::dvec3& by) noexcept;

  BoneState bone_state(std::size_t bone) const noexcept;
  void restore(std::size_t bone, const BoneState& bone_state) noexcept;
  // Keeps only the fraction `share` of the bone's change since `from`.
  void blend_from(std::size_t bone, const BoneState& from, double share) noexcept;

 private:
  void set_turn(std::size_t bone, const glm::dquat& turn) noexcept;

  std::span<PosedBone> posed_;
};

}  // namespace animac
