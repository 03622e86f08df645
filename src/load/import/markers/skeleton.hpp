#pragma once

#include <array>
#include <glm/gtc/quaternion.hpp>
#include <string_view>

// The person who is fitted to markers. At rest they are 1.75 m tall and stand with their arms
// down and thumbs forward. X is to their left, Y up and Z ahead.
namespace animac::markers {

// Depth first. Each starts at a joint of the same number.
enum Segment : std::size_t {
  pelvis,
  thigh_l,
  shin_l,
  foot_l,
  thigh_r,
  shin_r,
  foot_r,
  chest,
  neck,
  head,
  clavicle_l,
  arm_l,
  forearm_l,
  hand_l,
  clavicle_r,
  arm_r,
  forearm_r,
  hand_r,
  segment_count
};

template <class T>
using PerSegment = std::array<T, segment_count>;

// The like segment of the other side.
Segment mirrored(Segment segment) noexcept;

// How one angle of a joint is usually held, in radians.
struct AngleRange {
  double rest = 0, spread = 1, least = 0, most = 0;
};

// A joint swings about X and Z, and then twists about its own Y.
struct JointSpec {
  std::string_view name;
  Segment parent = pelvis;
  glm::dvec3 offset{0};
  Segment length = pelvis;  // whose stretch scales the offset; the two sides share theirs
  std::array<AngleRange, 3> angles{};
  glm::dvec3 tip{0};  // if no joint follows
  // The swing is measured from this far out to the side. It is singular opposite that, where an
  // arm cannot go.
  double abduction = 0;
};

const PerSegment<JointSpec>& joint_specs();

struct Pose {
  glm::dvec3 place{0};  // midway between the hip joints
  glm::dquat turn{1, 0, 0, 0};
  PerSegment<glm::dvec3> angles{};  // the pelvis has none

  static Pose at_rest();
};

// A joint's offset from its parent, for bones of these lengths relative to the usual.
glm::dvec3 joint_offset(const PerSegment<double>& stretch, std::size_t joint);

// A pose in world space.
struct Posed {
  Posed(const PerSegment<double>& stretch, const Pose& pose);

  glm::dvec3 to_local(Segment segment, const glm::dvec3& point) const {
    return (point - place[segment]) * turn[segment];
  }

  PerSegment<glm::dvec3> place;
  PerSegment<glm::dmat3> turn;
  PerSegment<glm::dmat3> axes;  // the angular velocity that each angle gives
};

}  // namespace animac::markers
