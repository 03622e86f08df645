#include "load/import/markers/skeleton.hpp"

#include "core/base/maths.hpp"

namespace animac::markers {
namespace {

constexpr AngleRange range_deg(double rest, double spread, double least, double most) {
  return {radians(rest), radians(spread), radians(least), radians(most)};
}

constexpr AngleRange either_way_deg(double spread, double most) {
  return range_deg(0, spread, -most, most);
}

// A knee or an elbow is a hinge, in that its other swing has little spread.
PerSegment<JointSpec> make_joint_specs() {
  PerSegment<JointSpec> all;
  const auto range = range_deg;
  const auto both = either_way_deg;
  // clang-format off
  all[pelvis] = {"Hips"};
  all[thigh_l] = {"LeftUpLeg", pelvis, {0.088, 0, 0}, thigh_l,
                  {range(-5, 150, -150, 50), both(25, 70), range(0, 40, -45, 100)}};
  all[shin_l] = {"LeftLeg", thigh_l, {0, -0.42, 0}, shin_l,
                 {range(10, 150, -8, 165), both(8, 35), both(3, 15)}};
  all[foot_l] = {"LeftFoot", shin_l, {0, -0.42, 0}, foot_l,
                 {range(0, 40, -50, 70), both(12, 40), both(12, 40)}, {0, -0.055, 0.18}};
  all[chest] = {"Spine", pelvis, {0, 0.15, -0.02}, chest,
                {range(0, 25, -45, 90), both(20, 60), both(20, 50)}};
  all[neck] = {"Neck", chest, {0, 0.42, 0}, neck, {both(20, 60), both(10, 45), both(15, 45)}};
  all[head] = {"Head", neck, {0, 0.08, 0.015}, head,
               {both(25, 60), both(40, 80), both(15, 45)}, {0, 0.18, 0}};
  all[clavicle_l] = {"LeftShoulder", chest, {0, 0.37, 0}, neck,
                     {both(3, 20), both(12, 35), range(0, 12, -20, 45)}};
  all[arm_l] = {"LeftArm", clavicle_l, {0.175, -0.035, 0}, arm_l,
                {range(0, 120, -150, 80), both(80, 130), range(-60, 150, -130, 125)}, {}, radians(70)};
  all[forearm_l] = {"LeftForeArm", arm_l, {0, -0.29, 0}, forearm_l,
                    {range(-20, 150, -160, 5), range(-15, 80, -130, 110), both(4, 20)}};
  all[hand_l] = {"LeftHand", forearm_l, {0, -0.255, 0}, hand_l,
                 {both(20, 45), both(5, 20), both(40, 85)}, {0, -0.16, 0}};
  // clang-format on

  for (const auto& [right, name] :
       {std::pair(thigh_r, "RightUpLeg"), std::pair(shin_r, "RightLeg"),
        std::pair(foot_r, "RightFoot"), std::pair(clavicle_r, "RightShoulder"),
        std::pair(arm_r, "RightArm"), std::pair(forearm_r, "RightForeArm"),
        std::pair(hand_r, "RightHand")}) {
    JointSpec& joint = all[right] = all[mirrored(right)];
    joint.name = name;
    joint.parent = mirrored(joint.parent);
    joint.offset.x = -joint.offset.x;
    joint.abduction = -joint.abduction;
    for (AngleRange* angle : {&joint.angles[1], &joint.angles[2]})
      *angle = {-angle->rest, angle->spread, -angle->most, -angle->least};
  }
  return all;
}

}  // namespace

Segment mirrored(Segment segment) noexcept {
  if (segment >= clavicle_l) return Segment{segment < clavicle_r ? segment + 4 : segment - 4};
  if (segment == pelvis || segment >= chest) return segment;
  return Segment{segment < thigh_r ? segment + 3 : segment - 3};
}

const PerSegment<JointSpec>& joint_specs() {
  static const PerSegment<JointSpec> all = make_joint_specs();
  return all;
}

Pose Pose::at_rest() {
  Pose pose;
  for (std::size_t joint = 0; joint < segment_count; ++joint) {
    const auto& [x, y, z] = joint_specs()[joint].angles;
    pose.angles[joint] = {x.rest, y.rest, z.rest};
  }
  return pose;
}

glm::dvec3 joint_offset(const PerSegment<double>& stretch, std::size_t joint) {
  const JointSpec& spec = joint_specs()[joint];
  return stretch[spec.length] * spec.offset;
}

Posed::Posed(const PerSegment<double>& stretch, const Pose& pose) {
  place[pelvis] = pose.place;
  turn[pelvis] = glm::mat3_cast(pose.turn);
  axes[pelvis] = glm::dmat3(1);
  for (std::size_t joint = 1; joint < segment_count; ++joint) {
    const JointSpec& spec = joint_specs()[joint];
    const glm::dvec3& angles = pose.angles[joint];
    place[joint] = place[spec.parent] + turn[spec.parent] * joint_offset(stretch, joint);
    glm::dmat3 base = turn[spec.parent];
    if (spec.abduction != 0)
      base *= glm::mat3_cast(glm::angleAxis(spec.abduction, glm::dvec3(0, 0, 1)));

    // Rodrigues' formula for the swing, and its derivative.
    const glm::dmat3 cross(0, angles.z, 0, -angles.z, 0, angles.x, 0, -angles.x, 0);
    const glm::dmat3 twice = cross * cross;
    const double squared = std::max(angles.x * angles.x + angles.z * angles.z, 1e-8);
    const double swing = std::sqrt(squared);
    const double sinc = std::sin(swing) / swing;
    const double versine = (1 - std::cos(swing)) / squared;
    const double c = std::cos(angles.y), s = std::sin(angles.y);
    turn[joint] = base * (glm::dmat3(1) + cross * sinc + twice * versine) *
                  glm::dmat3(c, 0, -s, 0, 1, 0, s, 0, c);
    axes[joint] = base * (glm::dmat3(1) + cross * versine + twice * ((1 - sinc) / squared));
    axes[joint][1] = turn[joint][1];
  }
}

}  // namespace animac::markers
