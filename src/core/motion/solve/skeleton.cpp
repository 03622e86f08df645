#include "core/motion/solve/skeleton.hpp"

#include "core/rig/rotation.hpp"

namespace animac {

void apply_limits(const Rig& rig, std::size_t bone, Values& values) noexcept {
  for (const Limit& limit : rig.bones()[bone].constraints.limits) {
    float& value = values[row_id(bone, limit.row)];
    if (limit.excess(value) > 0) value = spec::bone_rows[limit.row].constrain(limit.hold(value));
  }
}

BoneEnd Skeleton::joint(std::size_t bone) const noexcept {
  const int parent = rig.bones()[bone].parent;
  return {parent == navel ? point_at(values, param_id("navel.x")) : posed_[parent].end.position,
          joint_axes(rig, values, posed_, bone)};
}

glm::dvec3 Skeleton::to_world(std::optional<std::size_t> bone,
                              const glm::dvec3& point) const noexcept {
  return bone ? posed_[*bone].end.position + posed_[*bone].end.axes * point : point;
}

glm::dvec3 Skeleton::axis_of(std::size_t bone, std::size_t row) const noexcept {
  if (row == length_row) return posed_[bone].start.axes[1];
  if (row == twist_row) return -posed_[bone].start.axes[1];
  const glm::dmat3 axes = joint(bone).axes;
  if (row == theta_row) return -axes[1];
  if (row == phi_row) return -(axes * rotation(Axis::y, -values[row_id(bone, theta_row)])[2]);
  return axes[static_cast<int>(row - x_row)];
}

void Skeleton::set(std::size_t bone, std::size_t row, double value) noexcept {
  const Limit* limit = constraints(bone).limit(row);
  values[row_id(bone, row)] =
      spec::bone_rows[row].constrain(limit != nullptr ? limit->hold(value) : value);
}

// Of the two sets of angles for a rotation, picks the one that the limits clamp less.
void Skeleton::set_turn(std::size_t bone, const glm::dquat& turn) noexcept {
  const Angles angles = angles_for(turn, angles_of(values, bone));
  const std::array near{angles.theta_deg, angles.phi_deg, angles.twist_deg};
  const std::array far{angles.theta_deg + 180, -angles.phi_deg, angles.twist_deg + 180};
  double lead = 0;
  for (std::size_t i = 0; i < angle_rows.size(); ++i) {
    if (const Limit* limit = constraints(bone).limit(angle_rows[i]))
      lead += limit->excess(near[i]) - limit->excess(far[i]);
  }
  for (std::size_t i = 0; i < angle_rows.size(); ++i)
    set(bone, angle_rows[i], lead > 90 ? far[i] : near[i]);
}

void Skeleton::turn(std::size_t bone, const glm::dquat& by) noexcept {
  const glm::dvec3 about(by.x, by.y, by.z);
  if (const JointConstraints& dof = constraints(bone);
      dof.type == JointConstraints::Type::revolute) {
    const double half = std::atan2(glm::dot(about, axis_of(bone, dof.axis)), by.w);
    set(bone, dof.axis, values[row_id(bone, dof.axis)] + 2 * half / radians(1));
  } else if (dof.type == JointConstraints::Type::ball) {
    set_turn(bone,
             glm::dquat(by.w, about * joint(bone).axes) * quaternion_of(angles_of(values, bone)));
  }
}

void Skeleton::turn_limb(std::size_t bone, const glm::dquat& by) noexcept {
  turn(bone, by);
  for (const std::size_t each : rig.limb(bone).subspan(1)) {
    if (is_relative(each)) continue;
    const glm::dvec3 offset = point_at(values, row_id(each, x_row));
    turn(each, by);
    shift(each, by * offset - offset);
  }
}

void Skeleton::shift(std::size_t bone, const glm::dvec3& by) noexcept {
  const glm::dvec3 offset = point_at(values, row_id(bone, x_row)) + by * joint(bone).axes;
  for (int i = 0; i < 3; ++i) set(bone, x_row + i, offset[i]);
}

Skeleton::BoneState Skeleton::bone_state(std::size_t bone) const noexcept {
  BoneState bone_state;
  std::copy_n(&values[row_id(bone, 0)], bone_state.size(), bone_state.begin());
  return bone_state;
}

void Skeleton::restore(std::size_t bone, const BoneState& bone_state) noexcept {
  std::ranges::copy(bone_state, &values[row_id(bone, 0)]);
}

void Skeleton::blend_from(std::size_t bone, const BoneState& from, double share) noexcept {
  if (share >= 1) return;
  const glm::dquat solved = quaternion_of(angles_of(values, bone));
  for (std::size_t row = 0; row < from.size(); ++row) {
    const double now = values[row_id(bone, row)];
    double way = now - from[row];
    if (const Limit* limit = constraints(bone).limit(row)) {
      way = limit->near(now) - limit->near(from[row]);
    } else if (spec::bone_rows[row].wrap != Wrap::none) {
      way = centred_deg(way);
    }
    set(bone, row, from[row] + share * way);
  }
  if (!constraints(bone).is_free()) return;
  set_turn(bone, slerp_unclamped(quaternion_of({from[theta_row], from[phi_row], from[twist_row]}),
                                 solved, share));
}

}  // namespace animac
