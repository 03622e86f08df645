// Damped least squares: each step is Jᵀ (J Jᵀ + λ² I)⁻¹ times the miss, where J is the Jacobian. λ
// falls while steps help and rises when one does not, as in Levenberg and Marquardt's method.

#include <glm/matrix.hpp>

#include "core/motion/solve/chain.hpp"

namespace animac {

// One way that a joint can move: a column of the Jacobian.
struct JointChain::Lever {
  static constexpr std::size_t about_axis = spec::bone_rows.size();  // in place of a row

  std::size_t bone, row;
  glm::dvec3 axis;
  glm::dvec3 effect;  // on the tip, for a radian or a unit
  double step;
};

std::size_t JointChain::find_levers(std::span<Lever> levers) const noexcept {
  std::size_t count = 0;
  glm::dvec3 carried = tip();  // the farthest place that turns with this bone
  for (std::size_t i = bones_.size(); i-- > 0;) {
    const std::size_t bone = bones_[i];
    if (i + 1 < bones_.size() && !skeleton_.is_relative(bones_[i + 1]))
      carried = skeleton_[bone].end.position;
    const glm::dvec3 arm = carried - skeleton_[bone].start.position;
    const auto add_turn = [&](std::size_t row, const glm::dvec3& axis) {
      levers[count++] = {bone, row, axis, glm::cross(axis, arm)};
    };
    const Freedom& may = skeleton_.freedom(bone);
    if (may.is_free()) {  // its angles would lock along the vertical
      for (int axis = 0; axis < 3; ++axis) add_turn(Lever::about_axis, glm::dmat3(1)[axis]);
    } else if (may.type == Freedom::Type::ball) {
      for (const std::size_t row : angle_rows) add_turn(row, skeleton_.axis_of(bone, row));
    } else if (may.type == Freedom::Type::revolute) {
      add_turn(may.axis, skeleton_.axis_of(bone, may.axis));
    } else if (may.type == Freedom::Type::prismatic) {
      levers[count++] = {bone, may.axis, {}, skeleton_.axis_of(bone, may.axis)};
    }
  }
  return count;
}

void JointChain::pull(std::span<Lever> levers, const glm::dvec3& miss, double damping) noexcept {
  // A joint that is pressed against a limit is left out, and the rest make up for it.
  const auto is_stopped = [this](const Lever& lever) {
    const Limit* limit = skeleton_.freedom(lever.bone).limit(lever.row);
    if (limit == nullptr || lever.step == 0) return false;
    const double value = limit->near(skeleton_.values[row_id(lever.bone, lever.row)]);
    return (lever.step > 0 ? limit->max - value : value - limit->min) < 1e-4;
  };
  for (bool is_settled = false; !is_settled;) {
    glm::dmat3 normal(damping * damping);
    for (const Lever& lever : levers) normal += glm::outerProduct(lever.effect, lever.effect);
    const glm::dvec3 force = glm::inverse(normal) * miss;
    is_settled = true;
    for (Lever& lever : levers) {
      lever.step = glm::dot(lever.effect, force);
      if (!is_stopped(lever)) continue;
      lever.effect = glm::dvec3(0);
      is_settled = false;
    }
  }

  // From the tip back, so that each joint's axes are still those that its levers were found in.
  for (std::size_t i = 0; i < levers.size(); ++i) {
    const Lever& lever = levers[i];
    if (lever.row == Lever::about_axis) {
      const glm::dvec3 turn(lever.step, levers[i + 1].step, levers[i + 2].step);
      skeleton_.turn(lever.bone, glm::normalize(glm::dquat(1, turn / 2.0)));
      i += 2;
      continue;
    }
    const double unit = spec::bone_rows[lever.row].unit == Unit::degrees ? radians(1) : 1;
    const Limit* limit = skeleton_.freedom(lever.bone).limit(lever.row);
    const double value = skeleton_.values[row_id(lever.bone, lever.row)];
    skeleton_.set(lever.bone, lever.row,
                  limit != nullptr
                      ? std::clamp(limit->near(value) + lever.step / unit, limit->min, limit->max)
                      : value + lever.step / unit);
  }
  skeleton_.place(bones_);
}

// Gives how far it is left from the target.
double JointChain::descend(const glm::dvec3& target, int& effort) noexcept {
  constexpr int most_steps = 80;
  std::array<Lever, 3 * most_bones> levers;
  Stances before;
  double miss = glm::distance(target, tip());
  double caution = 1;
  for (int step = 0; step < most_steps && miss > tolerance && caution < 1e4; ++step) {
    effort -= static_cast<int>(bones_.size());
    save(before);
    // Damping by the miss keeps each step under half a radian, and so near to the plain pose.
    pull(std::span(levers).first(find_levers(levers)), target - tip(), caution * miss + 1e-5);
    const double left = glm::distance(target, tip());
    if (!(left < miss)) {
      load(before);
      caution *= 3;
      continue;
    }
    const bool has_stalled = miss - left < 1e-7 * miss;
    if (left > 0.7 * miss && step >= 8) caution = std::max(caution * 0.7, 0.05);
    miss = left;
    if (has_stalled) break;
  }
  return miss;
}

}  // namespace animac
