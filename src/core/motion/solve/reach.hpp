#pragma once

#include "core/motion/solve/solver_weights.hpp"

namespace animac {

inline constexpr std::size_t max_reaches = 64;  // and as many looks

// Brings a bone's end to a place. The nth has the rig's nth reach's values.
struct Reach {
  std::vector<std::size_t> bones;  // each from the one before, up to that one
  std::optional<std::size_t> to;   // the bone whose end the place is measured from
  bool level = false;              // its children keep the way that they point
};

// Turns a bone to face a place.
struct LookAt {
  std::size_t bone;
  std::optional<std::size_t> to;
  int axis = 2;  // which of u, d and v faces it
};

class ReachSolver {
 public:
  // `reach` outlives it.
  ReachSolver(const Rig& rig, const Reach& reach, std::size_t number);

  // Sends it here for one frame, whatever its values say.
  void plant(const glm::dvec3& place, double solver_weights) noexcept {
    planted_ = {place, solver_weights};
  }
  void solve(Skeleton& skeleton, const SolverWeights& solver_weights, int& step_budget) noexcept;

  void migrate_from(const ReachSolver& old) noexcept { pinned_ = old.pinned_; }
  const Reach& reach() const noexcept { return reach_; }

 private:
  const Reach& reach_;
  MemberIds<spec::reach_rows> ids_;
  std::vector<std::pair<std::size_t, glm::dmat3>> children_;  // with their axes in the plain pose
  std::vector<Skeleton::BoneState> plain_;
  std::optional<glm::dvec3> pinned_;
  std::optional<std::pair<glm::dvec3, double>> planted_;
};

void solve_look(const LookAt& look, std::size_t number, Skeleton& skeleton,
                const SolverWeights& solver_weights) noexcept;

}  // namespace animac
