#pragma once

#include "core/motion/clips/capture_analysis.hpp"
#include "core/motion/locomotion/body_pose.hpp"

namespace animac::locomotion {

// The joints of one clip that matter, at the network's rate, with legs of the usual length.
struct Recording {
  struct Joint {
    glm::dvec3 place;
    glm::dquat turn;
  };

  struct Frame {
    glm::dvec3 hips() const noexcept { return (legs[0][0].place + legs[1][0].place) / 2.0; }
    // Level, and across the hips.
    glm::dvec3 left() const noexcept;

    std::array<Joint, 4> trunk;                // pelvis, spine, chest and head
    std::array<std::array<Joint, 3>, 2> arms;  // shoulder, elbow and wrist
    std::array<std::array<Joint, 4>, 2> legs;  // hip, knee, ankle and toes
  };

  // Throws Error, which names `file`, if the clip is not of a person or is too short.
  Recording(const CaptureAnalysis& analysis, const std::string& file);

  std::string skeleton;  // the same for all clips of one subject
  std::vector<Frame> frames;
};

// A skeleton's own axes and rest pose may be anything, so they are found from how it moves: how it
// holds its trunk when it goes slowly, how its knees and elbows bend, and how its feet lie when
// still.
class Calibration {
 public:
  // A frame in the terms of a `BodyPose`, but in the clip's own space.
  struct Frame {
    glm::dvec3 hips, left;
    std::array<glm::dquat, 4> trunk;
    std::array<glm::dquat, 2> arms, feet;
    std::array<double, 2> elbows;
    std::array<glm::dvec3, 2> ankles, knee_axes;
  };

  void add(const Recording& recording);
  bool is_empty() const noexcept { return leg_spans_.empty(); }
  std::vector<Frame> apply(const Recording& recording) const;

 private:
  // Sums of where up and left lie in a joint's own axes.
  struct Axes {
    void add(const glm::dquat& turn, const glm::dvec3& to_up, const glm::dvec3& to_left) noexcept;
    glm::dquat basis() const noexcept;

    glm::dvec3 up{0}, left{0};
  };

  std::array<Axes, 4> trunk_;
  std::array<Axes, 2> arms_, thighs_, feet_;
  std::vector<float> leg_spans_;
  double ahead_sum_ = 0, ahead_weight_ = 0;  // of the hips, from a planted ankle
};

}  // namespace animac::locomotion
