#pragma once

#include <glm/gtc/quaternion.hpp>

#include "core/rig/pose.hpp"

namespace animac {

struct Angles {
  double theta_deg = 0;
  double phi_deg = 0;
  double twist_deg = 0;
};

Angles angles_of(const Values& values, std::size_t bone) noexcept;

// The angles that give a bone these axes. Of the two solutions, returns the one closer to `near`.
Angles angles_for(const glm::dmat3& axes, const Angles& near) noexcept;

// The same conversions, for the quaternion that gives those axes.
glm::dquat quaternion_of(const Angles& angles) noexcept;
Angles angles_for(const glm::dquat& turn, const Angles& near) noexcept;

// Wraps the angles.
void set_angles(Values& values, std::size_t bone, const Angles& angles) noexcept;

// The shortest rotation from one direction to another. For opposite directions its axis is as close
// to `spare` as possible. Identity if either vector has zero length.
glm::dquat rotation_between(const glm::dvec3& from, const glm::dvec3& to,
                            const glm::dvec3& spare = {0.01, 0.02, 1}) noexcept;

// A fraction of a rotation, taken the short way round.
glm::dquat partial_rotation(const glm::dquat& turn, double share) noexcept;

// Spherical interpolation, which may extrapolate past either end.
inline glm::dquat slerp_unclamped(const glm::dquat& from, const glm::dquat& to,
                                  double share) noexcept {
  return from * partial_rotation(glm::conjugate(from) * to, share);
}

// The axes in which a bone's angles and offset are measured.
glm::dmat3 joint_axes(const Rig& rig, const Values& values, std::span<const PosedBone> posed,
                      std::size_t bone) noexcept;

}  // namespace animac
