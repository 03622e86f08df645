#include "core/motion/solve/chain.hpp"

#include "core/motion/wave.hpp"

namespace animac {

std::vector<std::size_t> JointChain::bones_to(const Rig& rig, std::size_t last,
                                              std::size_t moving) {
  std::vector<std::size_t> bones;
  std::size_t needed = 1;
  for (int bone = static_cast<int>(last);
       bone != navel && moving > 0 && bones.size() < max_chain_bones;
       bone = rig.bones()[bone].parent) {
    bones.push_back(bone);
    if (rig.bones()[bone].constraints.type == JointConstraints::Type::fixed) continue;
    --moving;
    needed = bones.size();
  }
  bones.resize(needed);
  std::ranges::reverse(bones);
  return bones;
}

JointChain::JointChain(Skeleton& skeleton, std::span<const std::size_t> bones) noexcept
    : skeleton_(skeleton), bones_(bones) {}

// An upper bound on the chain's reach.
double JointChain::span() const noexcept {
  double span = 0;
  glm::dvec3 joint = root();
  for (const std::size_t bone : bones_) {
    const JointConstraints& dof = skeleton_.constraints(bone);
    if (dof.type == JointConstraints::Type::prismatic) {
      const Limit* limit = dof.limit(dof.axis);
      span += limit != nullptr ? limit->max - limit->min : 1e6;
    }
    if (dof.type == JointConstraints::Type::fixed && skeleton_.is_relative(bone)) continue;
    if (!skeleton_.is_relative(bone) && bone != bones_.front()) {
      span += glm::distance(joint, skeleton_.joint(bone).position);
      joint = skeleton_.joint(bone).position;
    }
    span += glm::distance(joint, skeleton_[bone].start.position);
    joint = skeleton_[bone].start.position;
  }
  return span + glm::distance(joint, tip());
}

void JointChain::save(BoneStates& states) const noexcept {
  for (std::size_t i = 0; i < bones_.size(); ++i) states[i] = skeleton_.bone_state(bones_[i]);
}

void JointChain::load(const BoneStates& states) noexcept {
  for (std::size_t i = 0; i < bones_.size(); ++i) skeleton_.restore(bones_[i], states[i]);
  skeleton_.place(bones_);
}

void JointChain::rotate_chain(const glm::dquat& by) noexcept {
  for (const std::size_t bone : bones_) {
    if (bone == bones_.front() || !skeleton_.is_relative(bone)) skeleton_.turn(bone, by);
  }
  skeleton_.place(bones_);
}

// The direction from the line between the chain's ends toward its middle.
glm::dvec3 JointChain::bulge() const noexcept {
  glm::dvec3 sum(0);
  for (const std::size_t bone : bones_) sum += skeleton_[bone].start.position - root();
  return perpendicular_part(sum, unit_or_zero(tip() - root()));
}

// A first guess that moves smoothly with the target: the chain is aimed, and bent as an arc would
// be for that distance. Least squares alone would fold it either way unpredictably.
void JointChain::curl(const glm::dvec3& target, const glm::dvec3& pole) noexcept {
  const double longest = span();
  const auto arc_for = [&](const glm::dvec3& end) {
    return std::sqrt(24 * std::max(1 - glm::distance(end, root()) / longest, 0.0));
  };
  const auto hinge_of = [this](std::size_t bone) {
    const JointConstraints& dof = skeleton_.constraints(bone);
    return skeleton_.axis_of(bone,
                             dof.type == JointConstraints::Type::revolute ? dof.axis : phi_row);
  };
  const auto bends = [this](std::size_t bone) {
    return skeleton_.constraints(bone).type <= JointConstraints::Type::revolute;
  };
  const auto joints = bones_.subspan(1);
  const auto knee = std::ranges::find_if(joints, bends);
  if (knee == joints.end() || longest < 1e-9) return;

  const glm::dvec3 way = target - root();
  rotate_chain(rotation_between(tip() - root(), way, hinge_of(*knee)));
  const glm::dvec3 own =
      unit_or_zero(glm::cross(bulge(), way) + 1e-4 * longest * longest * hinge_of(*knee));
  const bool heeds_pole = !can_swivel() && glm::length(glm::cross(pole, way)) > 1e-9;
  const glm::dvec3 about = heeds_pole ? unit_or_zero(glm::cross(pole, way)) : own;
  const double step = (arc_for(target) - arc_for(tip()) * glm::dot(own, about)) /
                      static_cast<double>(1 + std::ranges::count_if(joints, bends));
  double turned = 0;
  for (const std::size_t bone : joints) {
    if (!bends(bone)) continue;
    turned += step;
    skeleton_.turn(bone, glm::angleAxis(skeleton_.is_relative(bone) ? step : turned, about));
  }
  skeleton_.place(bones_);
  rotate_chain(rotation_between(tip() - root(), way, about));
}

// Another starting pose: first a small bend, and then random poses within the limits.
void JointChain::scatter(unsigned attempt) noexcept {
  for (const std::size_t bone : bones_) {
    const JointConstraints& dof = skeleton_.constraints(bone);
    for (std::size_t row = 0; row < Skeleton::BoneState().size(); ++row) {
      const bool is_angle = std::ranges::count(angle_rows, row) > 0;
      const Limit* limit = dof.limit(row);
      if (!is_angle && (dof.type != JointConstraints::Type::prismatic || row != dof.axis)) continue;
      const double own = skeleton_.values[row_id(bone, row)];
      const double chance = wave(Shape::noise, static_cast<double>(8 * bone + row), attempt);
      if (attempt == 0) {
        if (row == phi_row || (is_angle && !dof.is_free())) skeleton_.set(bone, row, own + 15);
      } else if (limit != nullptr) {
        skeleton_.set(bone, row,
                      (limit->min + limit->max + chance * (limit->max - limit->min)) / 2);
      } else if (is_angle) {
        skeleton_.set(bone, row, 180 * chance);
      }
    }
  }
  skeleton_.place(bones_);
}

void JointChain::reach(const glm::dvec3& target, const glm::dvec3& pole,
                       int& step_budget) noexcept {
  constexpr unsigned most_attempts = 40;
  const auto moves = [this](std::size_t bone) {
    return skeleton_.constraints(bone).type != JointConstraints::Type::fixed;
  };
  const auto moving = std::ranges::count_if(bones_, moves);
  // A distant target would only make a straight chain jitter, so it is clamped to the chain's span.
  const double longest = span();
  const double distance = glm::distance(target, root());
  if (!(distance < 1e6 && longest < 1e9)) return;
  const glm::dvec3 goal =
      distance > longest ? root() + (target - root()) * (longest / distance) : target;

  BoneStates plain;
  save(plain);
  const std::size_t knee = moving == 2 ? *std::ranges::find_if(bones_.subspan(1), moves) : 0;
  const JointConstraints::Type type =
      moving == 2 ? skeleton_.constraints(knee).type : JointConstraints::Type::fixed;
  if (type == JointConstraints::Type::ball) solve_two_bone_ball(knee, goal, pole);
  if (type == JointConstraints::Type::revolute) solve_two_bone_hinge(knee, goal, pole);
  const bool is_free = std::ranges::all_of(
      bones_, [this](std::size_t bone) { return skeleton_.constraints(bone).is_free(); });
  if (is_free && (moving == 1 || distance >= longest)) {
    for (std::size_t i = 0; i < bones_.size(); ++i) {
      const std::size_t next = bones_[std::min(i + 1, bones_.size() - 1)];
      const bool follows_rigidly = next != bones_[i] && skeleton_.is_relative(next);
      const PosedBone& bone = skeleton_[bones_[i]];
      const glm::dvec3 end = follows_rigidly ? skeleton_[next].start.position : bone.end.position;
      skeleton_.turn(bones_[i],
                     rotation_between(end - bone.start.position, target - bone.start.position));
      skeleton_.place(bones_.subspan(i));
    }
    return;
  }

  if (moving > 2) curl(goal, pole);
  // A restart is kept only if it reaches the target, so an unreachable target causes no jitter.
  if (descend(goal, step_budget) > 10 * tolerance && distance < longest) {
    BoneStates first;
    save(first);
    bool is_met = false;
    for (unsigned attempt = 0; attempt < most_attempts && step_budget > 0 && !is_met; ++attempt) {
      load(plain);
      scatter(attempt);
      is_met = descend(goal, step_budget) <= 10 * tolerance;
    }
    if (!is_met) load(first);
  }

  if (moving > 2 && can_swivel()) swivel(bulge(), pole);
}

}  // namespace animac
