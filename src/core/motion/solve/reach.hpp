#pragma once

#include "core/motion/solve/solver_weights.hpp"

namespace animac {

inline constexpr std::size_t max_reaches = 64;  // and as many looks

// Brings a bone's end to a target. The nth reach uses the parameters of the rig's nth reach.
struct Reach {
  std::vector<std::size_t> bones;  // the chain, from its root to that bone
  std::optional<std::size_t> to;   // the bone whose end the target is relative to
  bool level = false;              // its children keep their orientation
};

// Rotates a bone to face a target.
struct LookAt {
  std::size_t bone;
  std::optional<std::size_t> to;
  int axis = 2;  // which of u, d and v faces it
};

class ReachSolver {
 public:
  // `reach` must outlive this.
  ReachSolver(const Rig& rig, const Reach& reach, std::size_t number);

  // Overrides the target for one frame.
  void plant(const glm::dvec3& place, double weight) noexcept { planted_ = {place, weight}; }
  void solve(Skeleton& skeleton, const SolverWeights& solver_weights, int& step_budget) noexcept;

  void migrate_from(const ReachSolver& old) noexcept { pinned_ = old.pinned_; }
  void archive(StateArchive& state) {
    if (!state.open_parameter("pin", ids_.first)) return;
    if (glm::dvec3* place = state.optional(pinned_)) state(*place);
  }
  const Reach& reach() const noexcept { return reach_; }

 private:
  const Reach& reach_;
  MemberIds<spec::reach_rows> ids_;
  std::vector<std::pair<std::size_t, glm::dmat3>> children_;  // with their axes before solving
  std::vector<Skeleton::BoneState> plain_;
  std::optional<glm::dvec3> pinned_;
  std::optional<std::pair<glm::dvec3, double>> planted_;
};

void solve_look(const LookAt& look, std::size_t number, Skeleton& skeleton,
                const SolverWeights& solver_weights) noexcept;

}  // namespace animac
