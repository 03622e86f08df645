#include "load/import/markers/pose_solver.hpp"

#include <algorithm>

#include "core/base/maths.hpp"

namespace animac::markers {
namespace {

constexpr double squared(double x) { return x * x; }

constexpr double limit_weight = 1 / squared(radians(3));
constexpr double hold_weight = 1 / squared(radians(17));
constexpr double damping = 1;
constexpr double outlier_errors = 2;  // where a marker's cost turns from squared to linear

// The pseudo-Huber loss is 2 k² (this - 1), and its weight the inverse of this.
double outlier_factor(const Marker& marker, const glm::dvec3& miss) {
  return std::sqrt(1 + glm::dot(miss, miss) / squared(outlier_errors * marker.error));
}

double past_limit(const AngleRange& range, double angle) {
  return angle - std::clamp(angle, range.least, range.most);
}

glm::dquat rotation_by(const glm::dvec3& vector) {
  return glm::normalize(glm::dquat(1, vector / 2.0));
}

Pose stepped(Pose pose, std::span<const double> step, double share) {
  const auto part = [&](std::size_t i) {
    return share * glm::dvec3(step[3 * i], step[3 * i + 1], step[3 * i + 2]);
  };
  pose.place += part(0);
  pose.turn = glm::normalize(rotation_by(part(1)) * pose.turn);
  for (std::size_t joint = 1; joint < segment_count; ++joint) pose.angles[joint] += part(joint + 1);
  return pose;
}

}  // namespace

double PoseSolver::weight_of(const Marker& marker, const glm::dvec3& miss) {
  return 1 / (squared(marker.error) * outlier_factor(marker, miss));
}

void PoseSolver::add_pose_terms(const Posed& posed, Segment segment, const glm::dvec3& point,
                                std::size_t first, std::vector<NormalEquations::Term>& terms) {
  for (int axis = 0; axis < 3; ++axis) terms.push_back({first + axis, glm::dmat3(1)[axis]});
  for (Segment joint = segment;; joint = joint_specs()[joint].parent) {
    for (int axis = 0; axis < 3; ++axis) {
      terms.push_back({first + 3 + 3 * joint + axis,
                       glm::cross(posed.axes[joint][axis], point - posed.place[joint])});
    }
    if (joint == pelvis) return;
  }
}

void PoseSolver::add_joint_ranges(const Pose& pose, std::size_t first, double weight,
                                  NormalEquations& equations) {
  for (std::size_t i = 0; i < unknowns; ++i) equations.add(first + i, 0, weight * damping);
  for (std::size_t joint = 1; joint < segment_count; ++joint) {
    for (int axis = 0; axis < 3; ++axis) {
      const AngleRange& range = joint_specs()[joint].angles[axis];
      const double angle = pose.angles[joint][axis];
      const std::size_t unknown = first + 3 + 3 * joint + axis;
      equations.add(unknown, range.rest - angle, weight / squared(range.spread));
      if (const double past = past_limit(range, angle); past != 0)
        equations.add(unknown, -past, weight * limit_weight);
    }
  }
}

double PoseSolver::cost_of(Row row, const Pose& pose, const Posed& posed, const Pose* held) const {
  double cost = 0;
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (!is_seen(row[i])) continue;
    const Marker& marker = subject_.markers[i];
    const glm::dvec3 miss = glm::dvec3(row[i]) - subject_.place_of(marker, posed);
    cost += 2 * squared(outlier_errors) * (outlier_factor(marker, miss) - 1);
  }
  for (std::size_t joint = 1; joint < segment_count; ++joint) {
    for (int axis = 0; axis < 3; ++axis) {
      const AngleRange& range = joint_specs()[joint].angles[axis];
      const double angle = pose.angles[joint][axis];
      cost += squared((angle - range.rest) / range.spread) +
              limit_weight * squared(past_limit(range, angle));
      if (held != nullptr) cost += hold_weight * squared(angle - held->angles[joint][axis]);
    }
  }
  return cost;
}

std::vector<double> PoseSolver::step_from(Row row, const Pose& pose, const Posed& posed,
                                          const Pose* held) {
  equations_.clear();
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (!is_seen(row[i])) continue;
    const Marker& marker = subject_.markers[i];
    const glm::dvec3 place = subject_.place_of(marker, posed);
    const glm::dvec3 miss = glm::dvec3(row[i]) - place;
    terms_.clear();
    add_pose_terms(posed, marker.landmark.segment, place, 0, terms_);
    equations_.add(terms_, miss, weight_of(marker, miss));
  }
  add_joint_ranges(pose, 0, 1, equations_);
  for (std::size_t joint = 1; held != nullptr && joint < segment_count; ++joint) {
    const glm::dvec3 back = held->angles[joint] - pose.angles[joint];
    for (int axis = 0; axis < 3; ++axis)
      equations_.add(3 + 3 * joint + axis, back[axis], hold_weight);
  }
  return equations_.solve(unknowns);
}

double PoseSolver::descend(Row row, Pose& pose, const Pose* held, int most_steps) {
  constexpr double longest_turn = 0.6, least_gain = 0.1;
  Posed posed(subject_.stretch, pose);
  double cost = cost_of(row, pose, posed, held);
  for (int steps = 0; steps < most_steps; ++steps) {
    const std::vector<double> step = step_from(row, pose, posed, held);
    double turn = longest_turn;
    for (const double angle : std::span(step).subspan(3)) turn = std::max(turn, std::abs(angle));
    const double before = cost;
    for (const double share : {1.0, 0.3, 0.1}) {
      const Pose trial = stepped(pose, step, share * longest_turn / turn);
      posed = Posed(subject_.stretch, trial);
      const double after = cost_of(row, trial, posed, held);
      if (!(after < before)) continue;
      pose = trial;
      cost = after;
      break;
    }
    if (before - cost < least_gain) break;
  }
  return cost;
}

double PoseSolver::refine(Row row, Pose& pose, int most_steps) {
  return descend(row, pose, nullptr, most_steps);
}

double PoseSolver::follow(Row row, Pose& pose) {
  const Pose before = pose;
  return descend(row, pose, &before, 15);
}

// The rest pose, moved as one piece to lie on the markers of the trunk. The rotation is that of
// Müller et al., "A robust method to extract the rotational part of deformations", 2016.
Pose PoseSolver::aligned_rest(Row row) const {
  Pose pose = Pose::at_rest();
  const Posed rest(subject_.stretch, pose);
  glm::dvec3 ours(0), theirs(0);
  glm::dmat3 moments(0);
  double total = 1e-12;
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (!is_seen(row[i])) continue;
    const Segment on = subject_.markers[i].landmark.segment;
    const double weight =
        on == pelvis || on == chest || joint_specs()[on].parent == chest ? 1 : 0.02;
    const glm::dvec3 place = subject_.place_of(subject_.markers[i], rest);
    ours += weight * place;
    theirs += weight * glm::dvec3(row[i]);
    moments += weight * glm::outerProduct(glm::dvec3(row[i]), place);
    total += weight;
  }
  moments -= glm::outerProduct(theirs, ours) / total;
  pose.turn = rotation_by({0.1, 0.2, 0.3});  // so that a half turn is not balanced
  for (int round = 0; round < 100; ++round) {
    const glm::dmat3 axes = glm::mat3_cast(pose.turn);
    glm::dvec3 torque(0);
    double stiffness = 1e-12;
    for (int axis = 0; axis < 3; ++axis) {
      torque += glm::cross(axes[axis], moments[axis]);
      stiffness += glm::length(moments[axis]);
    }
    pose.turn = glm::normalize(rotation_by(torque / stiffness) * pose.turn);
  }
  pose.place = (theirs - pose.turn * ours) / total;
  return pose;
}

// An arm can settle with its elbow or its wrist the wrong way round, so each is tried in others.
double PoseSolver::search(Row row, Pose& pose) {
  pose = aligned_rest(row);
  double cost = refine(row, pose, 30);
  for (const Segment arm : {arm_l, arm_r}) {
    for (const double twist : {-1.2, 1.2}) {
      Pose trial = pose;
      trial.angles[arm] = {-0.5, twist, 0};
      trial.angles[arm + 1] = {-1, -twist, 0};
      trial.angles[arm + 2] = {0, 0, 0};
      const double other = refine(row, trial);
      if (other < cost) pose = trial;
      cost = std::min(cost, other);
    }
  }
  return cost;
}

}  // namespace animac::markers
