#pragma once

#include "core/base/state_archive.hpp"
#include "core/motion/locomotion/course.hpp"
#include "core/motion/locomotion/gait_network.hpp"
#include "core/motion/locomotion/terrain.hpp"

namespace animac::locomotion {

// Runs a network at its own rate, whatever the refresh. The root follows the aim, the network poses
// a body on it, and each foot is locked to the ground while the network says that it is down.
class Walker {
 public:
  struct Setup {
    Terrain terrain;
    double wider_m = 0;  // how much farther out than the humanoid's each hip is
    bool locks_feet = true;
  };

  // How the root moves on the screen.
  struct Framing {
    double travel = 1;
    double range = 0;  // 0 for any
  };

  struct Foot {
    glm::dvec3 sole{0};
    double yaw = 0, pitch = 0;
    double locked = 1;      // from 0 in the air
    double least_bend = 0;  // of its knee, while it is in the air
  };

  // Places are from where the walk began.
  struct Frame {
    glm::dvec3 root{0}, shown{0};
    double heading = 0;
    double sink = 0;  // of the hips below the pose, so that a locked foot can reach
    BodyPose pose;
    std::array<Foot, 2> feet;
  };

  // `network` must outlive this.
  Walker(const GaitNetwork& network, const Setup& setup) noexcept;

  // Stands at the start.
  void restart(double heading) noexcept;
  void advance(const Aim& aim, const Framing& framing, double step_s) noexcept;
  Frame frame() const noexcept;
  const Terrain& terrain() const noexcept { return setup_.terrain; }

  void migrate_from(const Walker& old) noexcept;
  void archive(StateArchive& state);

 private:
  struct State {
    Frame last, next;
    double between = 0;  // how far the present is from one to the other
    double phase = 0;
    Course course;
    std::array<Trajectory::Point, 1 - Trajectory::frames.front()> past;  // the latest first
    std::array<bool, 2> must_step{};  // whatever the network says of that foot
  };

  void step(const Aim& asked, const Framing& framing) noexcept;
  Aim within_range(Aim aim, const Framing& framing) const noexcept;
  Trajectory trajectory_for(const Aim& aim) const noexcept;
  Foot unlocked_foot(const Frame& frame, std::size_t side) const noexcept;
  double cycle_of(std::size_t side) const noexcept;
  glm::dvec3 leg_span(std::size_t side) const noexcept;
  void ease_knee(std::size_t side) noexcept;
  void update_lock(std::size_t side, const Prediction& prediction, double miss) noexcept;
  void sink_hips() noexcept;
  void move_foot(std::size_t side, const Prediction& prediction) noexcept;

  const GaitNetwork& network_;
  Setup setup_;
  State state_;
};

// How high a foot is held at least, so that it does not scuff at this speed over the ground.
inline double least_lift(double speed) noexcept { return 0.022 * std::tanh(speed / 0.9); }

}  // namespace animac::locomotion
