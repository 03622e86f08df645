#pragma once

#include "core/motion/clips/clip_player.hpp"
#include "core/motion/locomotion/learned_gait.hpp"
#include "core/motion/locomotion/walker.hpp"

namespace animac {

// Puts a `Walker`'s motion on a figure: first its pose, like a clip's, and after all else has had
// its say, its place and its feet.
class LearnedSolver {
 public:
  // Both must outlive this, and the gait must have its network.
  LearnedSolver(const Rig& rig, const LearnedGait& gait);

  // Here and in `advance`, lengths are in the rig's units.
  double fastest() const noexcept { return gait_.scale * gait_.network->fastest; }
  void restart(double heading) noexcept { walker_.restart(heading); }
  void advance(locomotion::Aim aim, locomotion::Walker::Framing framing, double step_s) noexcept;

  void pose(Values& values) noexcept;
  void solve(Skeleton& skeleton, const SolverWeights& solver_weights) const noexcept;

  void migrate_from(const LearnedSolver& old) noexcept { walker_.migrate_from(old.walker_); }
  void archive(StateArchive& state) { walker_.archive(state); }

 private:
  // Where a leg is to be, in the world.
  struct LegTarget {
    glm::dvec3 ankle, knee_axis;
    glm::dquat foot, toes;  // from lying flat
    double reach = 0;       // the most that it may stretch
  };

  // From the walker's places and axes to the world's.
  struct Stage {
    glm::dvec3 origin;
    glm::dquat turn;
    double scale;

    glm::dvec3 operator()(const glm::dvec3& place) const noexcept {
      return origin + turn * (scale * place);
    }
  };

  LegTarget leg_target(const Stage& stage, std::size_t side) const noexcept;
  void move_body(Skeleton& skeleton, const Stage& stage, std::span<LegTarget, 2> targets,
                 double share) const noexcept;
  static void move_leg(Skeleton& skeleton, const LearnedGait::Leg& leg, const LegTarget& target,
                       double share) noexcept;
  void draw_ground(Skeleton& skeleton, const Stage& stage, const SolverWeights& solver_weights,
                   double share) const noexcept;

  const Rig& rig_;
  const LearnedGait& gait_;
  locomotion::Walker walker_;
  locomotion::Walker::Frame frame_;
  ClipPlayer clip_;
  std::vector<Capture::Placed> joints_;
};

}  // namespace animac
