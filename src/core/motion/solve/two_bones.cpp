// Closed-form solutions for a chain with two joints, by the law of cosines.

#include "core/motion/solve/chain.hpp"

namespace animac {

void JointChain::solve_two_bone_ball(std::size_t knee, const glm::dvec3& target,
                                     const glm::dvec3& pole) noexcept {
  // Rotating the thigh does not move the offset of an absolute joint.
  const glm::dvec3 offset = skeleton_.is_relative(knee)
                                ? glm::dvec3(0)
                                : skeleton_[knee].start.position - skeleton_.joint(knee).position;
  const glm::dvec3 thigh = skeleton_[knee].start.position - offset - root();
  const glm::dvec3 shin = tip() - skeleton_[knee].start.position;
  const glm::dvec3 way = target - offset - root();
  const double distance = glm::length(way);
  const glm::dvec3 axis = unit_or_zero(distance > 1e-9 ? way : thigh);

  // With no pole the knee keeps its direction. A straight one bends as phi would bend it.
  const glm::dvec3 leg = unit_or_zero(thigh + shin);
  const glm::dvec3 hinge = skeleton_.axis_of(knee, phi_row);
  const glm::dvec3 own = perpendicular_part(thigh, leg) + 1e-5 * glm::cross(thigh, hinge);
  glm::dvec3 bulge = unit_or_zero(perpendicular_part(pole, axis));
  if (bulge == glm::dvec3(0))
    bulge = unit_or_zero(perpendicular_part(rotation_between(leg, axis, hinge) * own, axis));

  const double upper = glm::length(thigh);
  const double cos = std::clamp((upper * upper + distance * distance - glm::dot(shin, shin)) /
                                    std::max(2 * upper * distance, 1e-18),
                                -1.0, 1.0);
  skeleton_.turn(bones_.front(),
                 rotation_between(thigh, cos * axis + std::sqrt(1 - cos * cos) * bulge, hinge));
  skeleton_.place(bones_);
  const glm::dvec3 joint = skeleton_[knee].start.position;
  skeleton_.turn(knee, rotation_between(tip() - joint, target - joint, hinge));
  skeleton_.place(bones_);
}

// The hinge angle sets the distance, and then the whole leg is aimed.
void JointChain::solve_two_bone_hinge(std::size_t knee, const glm::dvec3& target,
                                      const glm::dvec3& pole) noexcept {
  const JointConstraints& dof = skeleton_.constraints(knee);
  const glm::dvec3 hinge = skeleton_.axis_of(knee, dof.axis);
  const glm::dvec3 thigh = skeleton_[knee].start.position - root();
  const glm::dvec3 shin = tip() - skeleton_[knee].start.position;
  const glm::dvec3 way = target - root();

  // As it turns by g, thigh · shin is fixed + in_line·cos g + across·sin g.
  const double in_line = glm::dot(thigh, perpendicular_part(shin, hinge));
  const double across = glm::dot(thigh, glm::cross(hinge, shin));
  const double fixed = glm::dot(thigh, shin) - in_line;
  const double wanted = (glm::dot(way, way) - glm::dot(thigh, thigh) - glm::dot(shin, shin)) / 2;
  const double straight = std::atan2(across, in_line);
  const double bend = std::acos(
      std::clamp((wanted - fixed) / std::max(std::hypot(in_line, across), 1e-18), -1.0, 1.0));

  // It bends the way that its limits let it, or else to the pole, or else as it is bent already.
  const double own_deg = skeleton_.values[row_id(knee, dof.axis)];
  const auto bent_deg = [&](double by) { return own_deg + (straight + by) / radians(1); };
  double side = straight > 1e-6 ? -1 : 1;
  if (const double lean = glm::dot(glm::cross(way, hinge), pole); lean != 0 && !can_swivel())
    side = lean;
  if (const Limit* limit = dof.limit(dof.axis)) {
    // Near to straight, either way may fit; but the knee must not flip as it bends further.
    const double probe = std::max(bend, radians(60));
    const double lead = limit->excess(bent_deg(-probe)) - limit->excess(bent_deg(probe));
    if (lead != 0) side = lead;
  }
  skeleton_.set(knee, dof.axis, bent_deg(std::copysign(bend, side)));
  skeleton_.place(bones_);
  rotate_chain(rotation_between(tip() - root(), way, hinge));
  if (can_swivel()) swivel(side * glm::cross(way, skeleton_.axis_of(knee, dof.axis)), pole);
}

bool JointChain::can_swivel() const noexcept {
  return std::ranges::all_of(bones_, [this](std::size_t bone) {
    return skeleton_.constraints(bone).is_free() ||
           (bone != bones_.front() && skeleton_.is_relative(bone));
  });
}

// Rotates the chain about the line from its root to its tip.
void JointChain::swivel(const glm::dvec3& bulge, const glm::dvec3& pole) noexcept {
  const glm::dvec3 axis = unit_or_zero(tip() - root());
  const glm::dvec3 from = perpendicular_part(bulge, axis);
  if (glm::length(from) > 1e-6 && pole != glm::dvec3(0))
    rotate_chain(rotation_between(from, perpendicular_part(pole, axis), axis));
}

}  // namespace animac
