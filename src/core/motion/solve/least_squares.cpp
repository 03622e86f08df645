// Damped least squares: each step is Jᵀ (J Jᵀ + λ² I)⁻¹ times the error, where J is the Jacobian. λ
// falls while steps help and rises when one does not, as in Levenberg-Marquardt.

#include <glm/matrix.hpp>

#include "core/motion/solve/chain.hpp"

namespace animac {

// One degree of freedom of a joint.
struct JointChain::JacobianColumn {
  static constexpr std::size_t about_axis = spec::bone_rows.size();  // instead of a row

  std::size_t bone, row;
  glm::dvec3 axis;
  glm::dvec3 effect;  // on the tip, per radian or per unit
  double step;
};

std::size_t JointChain::build_jacobian(std::span<JacobianColumn> jacobian) const noexcept {
  std::size_t count = 0;
  glm::dvec3 carried = tip();  // the farthest point that rotates with this bone
  for (std::size_t i = bones_.size(); i-- > 0;) {
    const std::size_t bone = bones_[i];
    if (i + 1 < bones_.size() && !skeleton_.is_relative(bones_[i + 1]))
      carried = skeleton_[bone].end.position;
    const glm::dvec3 arm = carried - skeleton_[bone].start.position;
    const auto add_turn = [&](std::size_t row, const glm::dvec3& axis) {
      jacobian[count++] = {bone, row, axis, glm::cross(axis, arm)};
    };
    const JointConstraints& dof = skeleton_.constraints(bone);
    if (dof.is_free()) {  // its angles would gimbal-lock when vertical
      for (int axis = 0; axis < 3; ++axis)
        add_turn(JacobianColumn::about_axis, glm::dmat3(1)[axis]);
    } else if (dof.type == JointConstraints::Type::ball) {
      for (const std::size_t row : angle_rows) add_turn(row, skeleton_.axis_of(bone, row));
    } else if (dof.type == JointConstraints::Type::revolute) {
      add_turn(dof.axis, skeleton_.axis_of(bone, dof.axis));
    } else if (dof.type == JointConstraints::Type::prismatic) {
      jacobian[count++] = {bone, dof.axis, {}, skeleton_.axis_of(bone, dof.axis)};
    }
  }
  return count;
}

void JointChain::pull(std::span<JacobianColumn> jacobian, const glm::dvec3& miss,
                      double damping) noexcept {
  // A joint that is pressed against a limit is left out, and the others compensate.
  const auto is_stopped = [this](const JacobianColumn& column) {
    const Limit* limit = skeleton_.constraints(column.bone).limit(column.row);
    if (limit == nullptr || column.step == 0) return false;
    const double value = limit->near(skeleton_.values[row_id(column.bone, column.row)]);
    return (column.step > 0 ? limit->max - value : value - limit->min) < 1e-4;
  };
  for (bool is_settled = false; !is_settled;) {
    glm::dmat3 normal(damping * damping);
    for (const JacobianColumn& column : jacobian)
      normal += glm::outerProduct(column.effect, column.effect);
    const glm::dvec3 force = glm::inverse(normal) * miss;
    is_settled = true;
    for (JacobianColumn& column : jacobian) {
      column.step = glm::dot(column.effect, force);
      if (!is_stopped(column)) continue;
      column.effect = glm::dvec3(0);
      is_settled = false;
    }
  }

  // From the tip back, so that each joint's axes are still those of its Jacobian columns.
  for (std::size_t i = 0; i < jacobian.size(); ++i) {
    const JacobianColumn& column = jacobian[i];
    if (column.row == JacobianColumn::about_axis) {
      const glm::dvec3 turn(column.step, jacobian[i + 1].step, jacobian[i + 2].step);
      skeleton_.turn(column.bone, glm::normalize(glm::dquat(1, turn / 2.0)));
      i += 2;
      continue;
    }
    const double unit = spec::bone_rows[column.row].unit == Unit::degrees ? radians(1) : 1;
    const Limit* limit = skeleton_.constraints(column.bone).limit(column.row);
    const double value = skeleton_.values[row_id(column.bone, column.row)];
    skeleton_.set(column.bone, column.row,
                  limit != nullptr
                      ? std::clamp(limit->near(value) + column.step / unit, limit->min, limit->max)
                      : value + column.step / unit);
  }
  skeleton_.place(bones_);
}

// Returns the remaining distance to the target.
double JointChain::descend(const glm::dvec3& target, int& step_budget) noexcept {
  constexpr int most_steps = 80;
  std::array<JacobianColumn, 3 * max_chain_bones> jacobian;
  BoneStates before;
  double miss = glm::distance(target, tip());
  double damping_factor = 1;
  for (int step = 0; step < most_steps && miss > tolerance && damping_factor < 1e4; ++step) {
    step_budget -= static_cast<int>(bones_.size());
    save(before);
    // Damping by the error keeps each step under half a radian, and so close to the starting pose.
    pull(std::span(jacobian).first(build_jacobian(jacobian)), target - tip(),
         damping_factor * miss + 1e-5);
    const double left = glm::distance(target, tip());
    if (!(left < miss)) {
      load(before);
      damping_factor *= 3;
      continue;
    }
    const bool has_stalled = miss - left < 1e-7 * miss;
    if (left > 0.7 * miss && step >= 8) damping_factor = std::max(damping_factor * 0.7, 0.05);
    miss = left;
    if (has_stalled) break;
  }
  return miss;
}

}  // namespace animac
