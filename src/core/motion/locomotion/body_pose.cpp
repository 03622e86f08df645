#include "core/motion/locomotion/body_pose.hpp"

#include "core/motion/live/humanoid.hpp"
#include "core/motion/solve/skeleton.hpp"

namespace animac::locomotion {
namespace {

constexpr std::size_t upper_arm_joint = humanoid::index_of("LeftUpperArm");
constexpr std::size_t thigh_joint = humanoid::index_of("LeftUpperLeg");

std::size_t on_side(std::size_t left_joint, std::size_t side) noexcept {
  return side == 0 ? left_joint : humanoid::twin(left_joint);
}

// The turns of a thigh and a shin of equal lengths, whose ankle is at `span` from the hip.
std::array<glm::dquat, 2> leg_turns(const glm::dvec3& span, const glm::dvec3& knee_axis) noexcept {
  const glm::dquat facing = rotation_between(leftward, knee_axis, upward);
  const glm::dquat aimed = rotation_between(-upward, span) * facing;
  const double half_bend = knee_bend(span) / 2;
  return {aimed * glm::angleAxis(-half_bend, leftward),
          aimed * glm::angleAxis(half_bend, leftward)};
}

}  // namespace

double ramp(double x, double from, double to) noexcept {
  return smoothstep(static_cast<float>((x - from) / (to - from)));
}

void BodyPose::set(std::size_t first, const glm::dvec3& vector) noexcept {
  for (int i = 0; i < 3; ++i) numbers[first + i] = static_cast<float>(vector[i]);
}

glm::dquat BodyPose::turn(std::size_t first) const noexcept {
  return glm::angleAxis(glm::length(vector(first)), unit_or_zero(vector(first)));
}

void BodyPose::set_turn(std::size_t first, const glm::dquat& turn) noexcept {
  const glm::dvec3 axis = glm::dvec3(turn.x, turn.y, turn.z) * std::copysign(1.0, turn.w);
  set(first, 2 * std::atan2(glm::length(axis), std::abs(turn.w)) * unit_or_zero(axis));
}

glm::dvec3 BodyPose::hip(std::size_t side) const noexcept {
  return vector(hips) + turn(pelvis) * (left_sign(side) * half_hips_m * leftward);
}

glm::dvec3 BodyPose::knee_axis(std::size_t side) const noexcept {
  return yawed(numbers[knee_yaw(side)]) * leftward;
}

BodyPose BodyPose::mirrored() const noexcept {
  constexpr glm::dvec3 of_place(-1, 1, 1), of_turn(1, -1, -1);
  BodyPose other;
  other.set(hips, of_place * vector(hips));
  for (const std::size_t part : {pelvis, spine, chest, head})
    other.set(part, of_turn * vector(part));
  for (const std::size_t side : {0, 1}) {
    other.set(arm(1 - side), of_turn * vector(arm(side)));
    other.set(sole(1 - side), of_place * vector(sole(side)));
    for (const auto angle : {elbow, foot_pitch}) other[angle(1 - side)] = numbers[angle(side)];
    for (const auto angle : {foot_yaw, foot_roll, knee_yaw})
      other[angle(1 - side)] = -numbers[angle(side)];
  }
  return other;
}

BodyPose BodyPose::with_arm_swing(float times) const noexcept {
  BodyPose pose = *this;
  for (const auto angle : {arm, elbow}) {  // an arm's first number turns it fore and aft
    const float more = (times - 1) * (numbers[angle(0)] - numbers[angle(1)]) / 2;
    pose[angle(0)] += more;
    pose[angle(1)] -= more;
  }
  for (const std::size_t side : {0, 1}) pose[elbow(side)] = std::max(pose[elbow(side)], 0.0F);
  return pose;
}

void BodyPose::place_joints(std::span<Capture::Placed> placed) const noexcept {
  const auto turn_from = [&](std::size_t first, std::initializer_list<glm::dquat> turns) {
    for (const glm::dquat& each : turns) placed[first++].turn = each;
  };
  const glm::dquat waist = turn(spine), top = turn(chest), face = turn(head);
  turn_from(0, {turn(pelvis), waist, slerp_unclamped(waist, top, 0.5), top,
                slerp_unclamped(top, face, 0.5), face, face});
  for (const std::size_t side : {0, 1}) {
    const glm::dquat lowered = glm::angleAxis(-left_sign(side) * radians(90), forward);
    const glm::dquat upper = turn(arm(side));
    const glm::dquat fore = upper * glm::angleAxis(-(*this)[elbow(side)], leftward) * lowered;
    turn_from(on_side(upper_arm_joint, side) - 1, {top, upper * lowered, fore, fore, fore});

    const double pitch = numbers[foot_pitch(side)], roll = numbers[foot_roll(side)];
    const glm::dquat yaw = yawed(numbers[foot_yaw(side)]);
    const glm::dvec3 ankle = vector(sole(side)) + yaw * FootShape().ankle_offset(pitch, roll);
    const auto [thigh, shin] = leg_turns(ankle - hip(side), knee_axis(side));
    const glm::dquat foot = yaw * foot_turn(pitch, roll);
    turn_from(on_side(thigh_joint, side), {thigh, shin, foot, foot});
  }
  placed[0].place =
      vector(hips) - placed[0].turn * (humanoid::joints[thigh_joint].offset() * upward);
  for (std::size_t i = 1; i < humanoid::joints.size(); ++i) {
    const Capture::Placed& parent = placed[humanoid::joints[i].parent];
    placed[i].place = parent.place + parent.turn * humanoid::joints[i].offset();
  }
}

BodyPose mixed(const BodyPose& from, const BodyPose& to, double share) noexcept {
  BodyPose pose;
  for (std::size_t i = 0; i < BodyPose::size; ++i)
    pose[i] = mix(from.numbers[i], to.numbers[i], static_cast<float>(share));
  return pose;
}

// The pivot moves along the sole as it comes flat, or the ankle's path would have a corner there.
glm::dvec3 FootShape::ankle_offset(double pitch, double roll) const noexcept {
  const glm::dvec3 pivot =
      glm::mix(-heel * forward, ball * forward + ball_height * upward, ramp(pitch, -0.15, 0.15));
  return pivot + foot_turn(pitch, roll) * (ankle * upward - pivot);
}

glm::dquat foot_turn(double pitch, double roll) noexcept {
  return glm::angleAxis(roll, forward) * glm::angleAxis(pitch, leftward);
}

double heel_lift(const glm::dvec3& span) noexcept {
  constexpr double most = 0.6, softness_m = 0.008, m_in_radian = 0.13;
  const double over = glm::length(span) - 0.99 * leg_m;
  const double excess = (over + std::hypot(over, softness_m)) / 2;
  return most * std::tanh(excess / m_in_radian / most) * ramp(span.z, -0.08, -0.25);
}

double eased_reach(double wanted) noexcept {
  constexpr double exact = 0.985, most = 0.999;
  return wanted <= exact ? wanted
                         : exact + (most - exact) * std::tanh((wanted - exact) / (most - exact));
}

double knee_bend(const glm::dvec3& span) noexcept {
  return 2 * std::acos(eased_reach(glm::length(span) / leg_m));
}

double drop_to_reach(const glm::dvec3& span, double reach) noexcept {
  const glm::dvec3 aside = level_part(span);
  return std::max(-span.y - std::sqrt(std::max(reach * reach - glm::dot(aside, aside), 0.0)), 0.0);
}

}  // namespace animac::locomotion
