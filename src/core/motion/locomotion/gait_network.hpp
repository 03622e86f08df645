#pragma once

#include "core/motion/locomotion/body_pose.hpp"
#include "core/motion/locomotion/phase_network.hpp"

namespace animac::locomotion {

// Where the root has been and will be.
struct Trajectory {
  static constexpr std::array<int, 7> frames{-24, -12, 0, 9, 18, 30, 42};  // from now
  static constexpr std::size_t now = 2;

  struct Point {
    double speed = 0, heading = 0, height = 0;
  };

  std::array<Point, frames.size()> points;
  glm::dvec3 slope{0};  // of the ground here, in the root's axes
};

// What follows from one frame.
struct Prediction {
  BodyPose pose;
  double phase_step = 0;
  std::array<double, 2> contacts{};  // 1 while that foot is down
};

// A network with all that gives its numbers their meaning. The left foot lands at phase 0, and the
// right at a half.
struct GaitNetwork {
  using Inputs = std::array<float, BodyPose::size + 3 * Trajectory::frames.size()>;  // pose first
  using Outputs = std::array<float, BodyPose::size + 3>;

  // How one number varied in training. It is held to that range.
  struct Spread {
    float mean = 0, deviation = 1, least = 0, most = 0;

    float held(float value) const noexcept { return std::clamp(value, least, most); }
    float normalised(float value) const noexcept { return (held(value) - mean) / deviation; }
  };

  static Inputs inputs_for(const BodyPose& pose, const Trajectory& trajectory) noexcept;
  // The outputs that would lead from two poses in a row to `next`.
  static Outputs outputs_for(const BodyPose& earlier, const BodyPose& pose,
                             const Prediction& next) noexcept;

  // `trajectory` is that of the frame to come.
  Prediction predict(const BodyPose& earlier, const BodyPose& pose, double phase,
                     const Trajectory& trajectory) const noexcept;

  PhaseNetwork layers;
  std::array<Spread, std::tuple_size_v<Inputs>> inputs;
  std::array<Spread, std::tuple_size_v<Outputs>> outputs;
  BodyPose standing;
  float fastest = 0;  // in metres a second
};

}  // namespace animac::locomotion
