#pragma once

#include "core/motion/solve/solver_weights.hpp"

namespace animac {

inline constexpr std::size_t max_springs = 256;
inline constexpr std::size_t max_sprung = 1024;  // bones and values, in all

// Lets things lag, overshoot, fall and bounce. The nth has the rig's nth spring's values.
struct Spring {
  std::vector<ParamId> targets;       // values that trail their own
  std::vector<std::size_t> balls;     // bones that come loose from their places
  std::vector<std::size_t> swinging;  // bones whose ends trail; parents first
  bool is_on_tape = false;            // so the tape has its work already, which is done afresh
};

class SpringSolver {
 public:
  // `spring` outlives it.
  SpringSolver(const Rig& rig, const Spring& spring, std::size_t number);

  // In this order. A step of 0 puts everything at rest in the plain pose.
  void trail(const Rig& rig, Values& values, double step_s,
             const SolverWeights& solver_weights) noexcept;
  void drop(Skeleton& skeleton, double step_s, const SolverWeights& solver_weights) noexcept;
  void swing(Skeleton& skeleton, double step_s, const SolverWeights& solver_weights) noexcept;

  void migrate_from(const SpringSolver& old) noexcept;

 private:
  struct Mass {
    bool is_moving = false;  // or else the rest means nothing yet
    glm::dvec3 place{0}, velocity{0};
    glm::dvec3 goal{0}, anchor{0};  // in the last frame

    // Whether it only keeps up with its goal in this frame.
    bool follows_rigidly(const glm::dvec3& new_goal, double step_s, double weight) noexcept;
  };
  struct Coefficients;

  static void bounce(Mass& ball, const Coefficients& tuning, const glm::dvec3& goal, double lowest,
                     double height) noexcept;

  const Spring& spring_;
  MemberIds<spec::spring_rows> ids_;
  std::vector<Mass> values_, balls_, ends_;
};

}  // namespace animac
