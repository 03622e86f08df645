#pragma once

#include "load/import/markers/normal_equations.hpp"
#include "load/import/markers/subject.hpp"

namespace animac::markers {

// Inverse kinematics: finds the pose that best explains one frame's markers, by Gauss-Newton steps.
// A cost is a sum of squared misses, each in units of its expected error, of the markers and of the
// joints from their usual angles. A marker's grows only linearly once it is far out.
class PoseSolver {
 public:
  static constexpr std::size_t unknowns = 3 + 3 * segment_count;

  // The subject must outlive this, and may change between calls.
  explicit PoseSolver(const Subject& subject) : subject_(subject), equations_(unknowns) {}

  // These return the cost.

  // Improves a pose that is near the answer.
  double refine(Row row, Pose& pose, int most_steps = 15);
  // The same for the pose of the frame before, whose angles are held where the markers say nothing.
  double follow(Row row, Pose& pose);
  // Needs no pose to start from.
  double search(Row row, Pose& pose);

  // For a larger problem, in which the pose's unknowns start at `first`.
  static void add_pose_terms(const Posed& posed, Segment segment, const glm::dvec3& point,
                             std::size_t first, std::vector<NormalEquations::Term>& terms);
  static void add_joint_ranges(const Pose& pose, std::size_t first, double weight,
                               NormalEquations& equations);
  static double weight_of(const Marker& marker, const glm::dvec3& miss);

 private:
  double descend(Row row, Pose& pose, const Pose* held, int most_steps);
  double cost_of(Row row, const Pose& pose, const Posed& posed, const Pose* held) const;
  std::vector<double> step_from(Row row, const Pose& pose, const Posed& posed, const Pose* held);
  Pose aligned_rest(Row row) const;

  const Subject& subject_;
  NormalEquations equations_;
  std::vector<NormalEquations::Term> terms_;
};

}  // namespace animac::markers
