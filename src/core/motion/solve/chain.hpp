#pragma once

#include "core/motion/solve/skeleton.hpp"

namespace animac {

// Inverse kinematics: brings the end of a chain of bones to a target. It is stateless: the result
// depends only on the starting pose, the target and the pole.
class JointChain {
 public:
  static constexpr std::size_t max_chain_bones = 64;
  static constexpr double tolerance = 2e-6;

  // Walks up from `last` until the chain has `moving` movable bones, or reaches the root.
  static std::vector<std::size_t> bones_to(const Rig& rig, std::size_t last, std::size_t moving);

  // Both must outlive this.
  JointChain(Skeleton& skeleton, std::span<const std::size_t> bones) noexcept;

  // `pole` is the direction that the chain's middle should point, or 0. Restarts use up
  // `step_budget`. Poses its own bones, but not their other descendants.
  void reach(const glm::dvec3& target, const glm::dvec3& pole, int& step_budget) noexcept;

 private:
  using BoneStates = std::array<Skeleton::BoneState, max_chain_bones>;

  glm::dvec3 root() const noexcept { return skeleton_[bones_.front()].start.position; }
  glm::dvec3 tip() const noexcept { return skeleton_[bones_.back()].end.position; }
  double span() const noexcept;
  void save(BoneStates& states) const noexcept;
  void load(const BoneStates& states) noexcept;
  void rotate_chain(const glm::dquat& by) noexcept;

  // two_bones.cpp
  void solve_two_bone_ball(std::size_t knee, const glm::dvec3& target,
                           const glm::dvec3& pole) noexcept;
  void solve_two_bone_hinge(std::size_t knee, const glm::dvec3& target,
                            const glm::dvec3& pole) noexcept;
  void swivel(const glm::dvec3& bulge, const glm::dvec3& pole) noexcept;
  bool can_swivel() const noexcept;

  // least_squares.cpp
  struct JacobianColumn;
  std::size_t build_jacobian(std::span<JacobianColumn> jacobian) const noexcept;
  void pull(std::span<JacobianColumn> jacobian, const glm::dvec3& miss, double damping) noexcept;
  double descend(const glm::dvec3& target, int& step_budget) noexcept;

  void curl(const glm::dvec3& target, const glm::dvec3& pole) noexcept;
  void scatter(unsigned attempt) noexcept;
  glm::dvec3 bulge() const noexcept;

  Skeleton& skeleton_;
  std::span<const std::size_t> bones_;
};

}  // namespace animac
