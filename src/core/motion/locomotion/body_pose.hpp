#pragma once

#include <array>

#include "core/motion/clips/capture.hpp"

// Learned locomotion. Lengths are in metres, for a person with the humanoid's legs, and angles are
// in radians. Side 0 is the left.
namespace animac::locomotion {

inline constexpr double rate_hz = 60;
inline constexpr double leg_m = 0.84;  // from hip to ankle, when straight
inline constexpr double half_hips_m = 0.09;
inline constexpr glm::dvec3 leftward(1, 0, 0), upward(0, 1, 0), forward(0, 0, 1);

constexpr double left_sign(std::size_t side) noexcept { return side == 0 ? 1 : -1; }

inline glm::dquat yawed(double angle) noexcept { return glm::angleAxis(angle, upward); }
inline glm::dvec3 level_part(const glm::dvec3& vector) noexcept { return {vector.x, 0, vector.z}; }

// Eases from 0 to 1 as `x` goes from one value to the other.
double ramp(double x, double from, double to) noexcept;

// A pose as the network knows it, measured from a root that is on the ground and faces +Z. A turn
// is an axis times an angle, in the root's axes, from standing upright with the arms down.
struct BodyPose {
  static constexpr std::size_t size = 37;

  // Where each part's numbers start. This order is stored in network files.
  static constexpr std::size_t hips = 0;  // the place between the hip joints
  static constexpr std::size_t pelvis = 3, spine = 6, chest = 9, head = 12;              // turns
  static constexpr std::size_t arm(std::size_t side) noexcept { return 15 + 4 * side; }  // a turn
  static constexpr std::size_t elbow(std::size_t side) noexcept { return arm(side) + 3; }
  // Where the sole would be under the ankle if it were laid flat. Y is from the ground there.
  static constexpr std::size_t sole(std::size_t side) noexcept { return 23 + 7 * side; }
  static constexpr std::size_t foot_yaw(std::size_t side) noexcept { return sole(side) + 3; }
  static constexpr std::size_t foot_pitch(std::size_t side) noexcept { return sole(side) + 4; }
  static constexpr std::size_t foot_roll(std::size_t side) noexcept { return sole(side) + 5; }
  static constexpr std::size_t knee_yaw(std::size_t side) noexcept { return sole(side) + 6; }

  float& operator[](std::size_t i) noexcept { return numbers[i]; }
  double operator[](std::size_t i) const noexcept { return numbers[i]; }
  glm::dvec3 vector(std::size_t first) const noexcept {
    return {numbers[first], numbers[first + 1], numbers[first + 2]};
  }
  void set(std::size_t first, const glm::dvec3& vector) noexcept;
  glm::dquat turn(std::size_t first) const noexcept;
  void set_turn(std::size_t first, const glm::dquat& turn) noexcept;

  glm::dvec3 hip(std::size_t side) const noexcept;
  glm::dvec3 knee_axis(std::size_t side) const noexcept;
  BodyPose mirrored() const noexcept;
  // Scales how far the arms swing against each other, and keeps how they are carried.
  BodyPose with_arm_swing(float times) const noexcept;

  // Places each joint of the humanoid, on level ground.
  void place_joints(std::span<Capture::Placed> placed) const noexcept;

  std::array<float, size> numbers{};
};

BodyPose mixed(const BodyPose& from, const BodyPose& to, double share) noexcept;

// A foot rocks on its heel or its ball, so its sole has one place for the whole of a stance.
struct FootShape {
  double ankle = 0.08;              // above the sole
  double ball = 0.13, heel = 0.03;  // before and behind the ankle
  double ball_height = 0;           // of the joint that it rocks on there

  // From the sole to the ankle, before any yaw. A pitch above 0 lifts the heel.
  glm::dvec3 ankle_offset(double pitch, double roll) const noexcept;
};

glm::dquat foot_turn(double pitch, double roll) noexcept;

// The pitch to add to a foot that trails too far for its leg, whose ankle is `span` from the hip.
double heel_lift(const glm::dvec3& span) noexcept;

// How far a leg stretches toward a target, both as shares of its length. A knee's angle changes
// without bound as it straightens, so this only nears 1.
double eased_reach(double wanted) noexcept;

// From straight, when the ankle is to be `span` from the hip.
double knee_bend(const glm::dvec3& span) noexcept;

// How far a hip must come down to be within `reach` of an ankle that is `span` away from it.
double drop_to_reach(const glm::dvec3& span, double reach) noexcept;

}  // namespace animac::locomotion
