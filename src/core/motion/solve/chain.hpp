#pragma once

#include "core/motion/solve/skeleton.hpp"

namespace animac {

// Some bones, each from the one before, that bring the last one's end to a target. It has no
// memory: the answer depends on the pose that it starts from, the target and the pole alone.
class JointChain {
 public:
  static constexpr std::size_t max_chain_bones = 64;
  static constexpr double tolerance = 2e-6;

  // Counts back from `last` until so many bones that can move are in it, or there are no more.
  static std::vector<std::size_t> bones_to(const Rig& rig, std::size_t last, std::size_t moving);

  // Both outlive it.
  JointChain(Skeleton& skeleton, std::span<const std::size_t> bones) noexcept;

  // `pole` is the way that its middle should point, or 0. Fresh starts are paid for from `effort`.
  // Places its own bones, and not their other descendants.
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
