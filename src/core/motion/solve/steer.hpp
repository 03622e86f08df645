#pragma once

#include <memory>

#include "core/motion/keys/keyframes.hpp"
#include "core/motion/solve/reach.hpp"

namespace animac {

struct LearnedGait;
class LearnedSolver;

inline constexpr std::size_t max_steers = 32;
inline constexpr std::size_t max_gaits = 16;  // in each

// One gait: standing, walking or running.
struct Gait {
  double speed = 0;
  double rate_hz = 1;   // of whole cycles
  double stance = 0.6;  // the fraction of a cycle that a foot is down
  double lift = 0.1;    // of a foot, in a full stride
  Keyframes keys;       // at times from 0 to 1, where the first foot comes down
  std::optional<std::size_t> clip;
};

// A steerable character. The nth steer uses the parameters of the rig's nth steer.
struct Steer {
  std::size_t bone = 0;                        // its root
  std::vector<std::size_t> feet;               // reaches, which come down in turn
  std::vector<Gait> gaits;                     // the slowest first
  std::shared_ptr<const LearnedGait> learned;  // in place of those
};

class SteerSolver {
 public:
  // A clip's phase and weight in this frame.
  struct ClipCue {
    std::size_t clip;
    double phase, weight;
  };

  // Both must outlive this.
  SteerSolver(const Rig& rig, const Steer& steer, std::size_t number,
              std::span<const Reach> reaches);
  SteerSolver(SteerSolver&&) noexcept;
  ~SteerSolver();

  // Advances by `step_s`, and poses the figure by its gaits. A step of 0 resets it.
  void stride(const Values& playback_params, double step_s, Values& values) noexcept;
  std::span<const ClipCue> cues() const noexcept { return cues_; }
  // After the clips: a learned gait replaces what they have done to the figure.
  void pose_learned(Values& values) noexcept;

  // Rotates and translates the figure, and sets its feet's targets.
  void apply_root_motion(Skeleton& skeleton, std::span<ReachSolver> reach_solvers,
                         const SolverWeights& solver_weights) noexcept;

  void migrate_from(const SteerSolver& old) noexcept;
  void archive(StateArchive& state);

 private:
  // Positions are on the ground, relative to where the figure started.
  struct Foot {
    glm::dvec3 home;  // relative to the body, when standing
    glm::dvec3 place{0}, left{0};
    double lifted_at = -1;  // in its cycle; below 0 while it is down
    double phase = 0;
  };
  struct Body {
    bool has_begun = false;
    double asked_deg = 0, aim_deg = 0;
    double speed = 0, heading_deg = 0, phase = 0;
    glm::dvec3 place{0}, velocity{0};
    glm::dvec3 shown{0};  // the position on screen, scaled by `travel`
  };

  // Sets the heading to aim for, and returns the speed.
  double read_aim(const Values& playback_params, double fastest) noexcept;
  void advance_learned(const Values& playback_params, double step_s) noexcept;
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
  std::unique_ptr<LearnedSolver> learned_;
};

}  // namespace animac
