#pragma once

#include <cstdint>

#include "core/motion/solve/solver_weights.hpp"

namespace animac {

inline constexpr std::size_t max_flocks = 16;
inline constexpr std::size_t max_birds = 512;  // in all

// Bones that fly by Reynolds's three rules. The nth flock uses the parameters of the rig's nth
// flock.
struct Flock {
  std::vector<std::size_t> bones;
  std::uint32_t seed = 0;
};

class FlockSolver {
 public:
  // `flock` must outlive this.
  FlockSolver(const Rig& rig, const Flock& flock, std::size_t number);

  // A step of 0 resets it.
  void fly(Skeleton& skeleton, double step_s, const SolverWeights& solver_weights) noexcept;

  void migrate_from(const FlockSolver& old) noexcept;
  void archive(StateArchive& state);

 private:
  struct Bird {
    glm::dvec3 place;
    glm::dvec3 heading;       // of unit length
    glm::dvec3 turn_rate{0};  // of the heading
  };

  void scatter(const Values& values) noexcept;
  glm::dvec3 steering_of(std::size_t bird, const Values& values) const noexcept;

  const Flock& flock_;
  MemberIds<spec::flock_rows> ids_;
  std::vector<Bird> birds_;
  bool is_flying_ = false;
  double flown_ = 0;
};

}  // namespace animac
