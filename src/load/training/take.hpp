#pragma once

#include "core/motion/locomotion/gait_network.hpp"
#include "load/training/recording.hpp"

namespace animac::locomotion {

// A clip as the network sees it: poses on a root that moves smoothly over the ground.
struct Take {
  struct Frame {
    glm::dvec3 root{0};
    double speed = 0, heading = 0, phase = 0;  // neither angle is wrapped
    glm::dvec3 slope{0};                       // in the root's axes
    BodyPose pose;
    std::array<double, 2> contacts{};
    std::array<double, 2> ground{};  // under each foot, from the root
    bool is_usable = false;
  };

  // Past either end, the root is taken to go on as it was.
  Trajectory trajectory_at(std::size_t frame) const noexcept;
  Take mirrored() const;
  std::size_t usable_frames() const noexcept;

  std::vector<Frame> frames;
  std::size_t footfalls = 0;
};

// Finds the contacts, the phase, the root's path, and the ground that passes under each step.
// Frames that go backward or sideways, or that hop or jump, are not usable. Throws Error, which
// names `file`, if there is too little else.
Take make_take(std::span<const Calibration::Frame> frames, const std::string& file);

// Straight legs, under the arms of the slowest frames.
BodyPose standing_pose(std::span<const Take> takes);

}  // namespace animac::locomotion
