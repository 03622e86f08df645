#pragma once

#include "core/motion/keys/keyframes.hpp"
#include "core/motion/solve/reach.hpp"

namespace animac {

inline constexpr std::size_t max_steers = 32;
inline constexpr std::size_t max_gaits = 16;  // in each

// One way of going: standing, walking or running.
struct Gait {
  double speed = 0;
  double rate_hz = 1;   // of whole cycles
  double stance = 0.6;  // the share of one for which a foot is down
  double lift = 0.1;    // of a foot, in a full stride
  Keyframes keys;       // at times from 0 to 1, where the first foot comes down
  std::optional<std::size_t> clip;
};

// A character that goes where it is sent. The nth has the rig's nth steer's values.
struct Steer {
  std::size_t bone = 0;           // that all of it hangs from
  std::vector<std::size_t> feet;  // reaches, which come down in turn
  std::vector<Gait> gaits;        // the slowest first
};

class SteerSolver {
 public:
  // A clip's part in this frame.
  struct ClipCue {
    std::size_t clip;
    double phase, weight;
  };

  // Both outlive it.
  SteerSolver(const Rig& rig, const Steer& steer, std::size_t number,
              std::span<const Reach> reaches);

  // Goes on by a step, as the dials say, and poses the figure by its gaits. A step of 0 starts it
  // afresh.
  void stride(const Values& playback_params, double step_s, Values& values) noexcept;
  std::span<const ClipCue> cues() const noexcept { return cues_; }

  // Turns the figure, moves it, and tells its feet where to be.
  void apply_root_motion(Skeleton& skeleton, std::span<ReachSolver> reach_solvers,
                         const SolverWeights& solver_weights) noexcept;

  void migrate_from(const SteerSolver& old) noexcept;

 private:
  // Places are on the ground, from where the figure started.
  struct Foot {
    glm::dvec3 home;  // from the body, as it stands
    glm::dvec3 place{0}, left{0};
    double lifted_at = -1;  // in its cycle; below 0 while it is down
    double phase = 0;
  };
  struct Body {
    bool has_begun = false;
    double asked_deg = 0, aim_deg = 0;
    double speed = 0, heading_deg = 0, phase = 0;
    glm::dvec3 place{0}, velocity{0};
    glm::dvec3 shown{0};  // the same, as far as it travels on the stage
  };

  void update_velocity(const Values& playback_params, double step_s) noexcept;
  void step(Foot& foot, double phase, const Gait& gait) noexcept;
  glm::dquat facing() const noexcept;

  const Rig& rig_;
  const Steer& steer_;
  MemberIds<spec::steer_rows> ids_;
  Body body_;
  std::vector<Foot> feet_;
  std::vector<ParamId> keyed_;
  Values faster_;
  std::vector<ClipCue> cues_;  // for each gait that has a clip
};

}  // namespace animac
