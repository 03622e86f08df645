#pragma once

#include <array>
#include <memory>
#include <string_view>

#include "core/motion/clips/capture_analysis.hpp"

namespace animac {

// What a tracker may follow, or lose, apart from the rest.
enum BodyPart : std::uint8_t {
  trunk_part,
  head_part,
  left_arm_part,
  right_arm_part,
  left_leg_part,
  right_leg_part,
  face_part
};
inline constexpr std::size_t body_parts = 7;

constexpr std::size_t twin_part(std::size_t part) noexcept {
  return part >= left_arm_part && part <= right_leg_part ? part ^ 1U : part;
}

// The skeleton that trackers speak of: Unity's humanoid, without eyes, jaw or most fingers. It
// stands in a T-pose facing +Z, with its left toward +X, and is measured in metres.
namespace humanoid {

struct Joint {
  std::string_view name;
  int parent;
  BodyPart part;
  std::array<double, 3> usual;  // its offset, where a tracker gives none

  glm::dvec3 offset() const noexcept { return {usual[0], usual[1], usual[2]}; }
};

inline constexpr auto joints = std::to_array<Joint>({
    {"Hips", -1, trunk_part, {0, 0.97, 0}},
    {"Spine", 0, trunk_part, {0, 0.08, 0}},
    {"Chest", 1, trunk_part, {0, 0.13, 0}},
    {"UpperChest", 2, trunk_part, {0, 0.13, 0}},
    {"Neck", 3, head_part, {0, 0.15, 0}},
    {"Head", 4, head_part, {0, 0.09, 0}},
    {"Crown", 5, head_part, {0, 0.18, 0}},
    {"LeftShoulder", 3, left_arm_part, {0.03, 0.1, 0}},
    {"LeftUpperArm", 7, left_arm_part, {0.14, 0, 0}},
    {"LeftLowerArm", 8, left_arm_part, {0.28, 0, 0}},
    {"LeftHand", 9, left_arm_part, {0.25, 0, 0}},
    {"LeftMiddleProximal", 10, left_arm_part, {0.09, 0, 0}},
    {"LeftUpperLeg", 0, left_leg_part, {0.09, -0.05, 0}},
    {"LeftLowerLeg", 12, left_leg_part, {0, -0.42, 0}},
    {"LeftFoot", 13, left_leg_part, {0, -0.42, 0}},
    {"LeftToes", 14, left_leg_part, {0, -0.06, 0.14}},
    {"RightShoulder", 3, right_arm_part, {-0.03, 0.1, 0}},
    {"RightUpperArm", 16, right_arm_part, {-0.14, 0, 0}},
    {"RightLowerArm", 17, right_arm_part, {-0.28, 0, 0}},
    {"RightHand", 18, right_arm_part, {-0.25, 0, 0}},
    {"RightMiddleProximal", 19, right_arm_part, {-0.09, 0, 0}},
    {"RightUpperLeg", 0, right_leg_part, {-0.09, -0.05, 0}},
    {"RightLowerLeg", 21, right_leg_part, {0, -0.42, 0}},
    {"RightFoot", 22, right_leg_part, {0, -0.42, 0}},
    {"RightToes", 23, right_leg_part, {0, -0.06, 0.14}},
});

// `joints.size()` if there is none.
constexpr std::size_t index_of(std::string_view name) noexcept {
  std::size_t joint = 0;
  while (joint < joints.size() && joints[joint].name != name) ++joint;
  return joint;
}

// The same joint on the other side.
constexpr std::size_t twin(std::size_t joint) noexcept {
  constexpr std::size_t left = index_of("LeftShoulder");
  constexpr std::size_t right = index_of("RightShoulder");
  return joint < left ? joint : joint < right ? joint + (right - left) : joint - (right - left);
}

// A capture of one frame, to which figures are fitted as they are to a clip.
std::shared_ptr<const CaptureAnalysis> t_pose();

}  // namespace humanoid
}  // namespace animac
