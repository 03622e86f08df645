#pragma once

#include "core/motion/solve/solver_weights.hpp"

namespace animac {

inline constexpr std::size_t max_springs = 256;
inline constexpr std::size_t max_sprung = 1024;  // bones and parameters, in all

// Lets things lag, overshoot, fall and bounce. The nth spring uses the parameters of the rig's nth
// spring.
struct Spring {
  std::vector<ParamId> targets;       // parameters that lag behind their input
  std::vector<std::size_t> balls;     // bones that move freely, as balls
  std::vector<std::size_t> swinging;  // bones whose ends trail; parents first
  bool is_on_tape = false;            // the tape has its effect, which is redone when armed
};

class SpringSolver {
 public:
  // `spring` must outlive this.
  SpringSolver(const Rig& rig, const Spring& spring, std::size_t number);

  // Call in this order. A step of 0 resets everything to rest in the unsolved pose.
  void trail(const Rig& rig, Values& values, double step_s,
             const SolverWeights& solver_weights) noexcept;
  void drop(Skeleton& skeleton, double step_s, const SolverWeights& solver_weights) noexcept;
  void swing(Skeleton& skeleton, double step_s, const SolverWeights& solver_weights) noexcept;

  void migrate_from(const SpringSolver& old) noexcept;
  void archive(StateArchive& state);

 private:
  struct Mass {
    bool is_moving = false;  // if not, the other fields are not yet valid
    glm::dvec3 place{0}, velocity{0};
    glm::dvec3 goal{0}, anchor{0};  // in the last frame

    // Whether it just tracks its goal in this frame, with no simulation.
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
