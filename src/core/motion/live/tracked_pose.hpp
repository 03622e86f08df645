#pragma once

#include <cstdint>

#include "core/motion/live/humanoid.hpp"

namespace animac {

inline constexpr std::size_t max_face_values = 256;

// All that a tracker has said so far, in animac's axes. Every number is finite.
struct TrackedPose {
  // In its parent's axes. An offset of zero is unknown.
  struct Joint {
    glm::dvec3 offset{0};
    glm::dquat turn{1, 0, 0, 0};
  };

  struct FaceValue {
    std::uint32_t key = 0, twin_key = 0;  // the `face_key` of its name, and of its mirror image's
    float value = 0;                      // from 0 to 1
  };

  Joint root;
  std::array<Joint, humanoid::joints.size()> joints;
  std::array<FaceValue, max_face_values> face;  // each keeps its place
  std::size_t face_values = 0;
  std::array<unsigned, body_parts> updates{};  // each changes when that part is heard of
};

}  // namespace animac
