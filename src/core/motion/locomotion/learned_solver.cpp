#include "core/motion/locomotion/learned_solver.hpp"

#include "core/motion/live/humanoid.hpp"
#include "core/motion/solve/chain.hpp"

namespace animac {
namespace {

using locomotion::BodyPose;

locomotion::Walker::Setup walker_setup(const LearnedGait& gait) {
  const Ground& ground = gait.ground;
  return {{ground.height / gait.scale, ground.size / gait.scale, ground.seed},
          gait.half_hips_m - locomotion::half_hips_m,
          gait.locks_feet};
}

// Makes a bone the line between two places.
void lay_bone(Skeleton& skeleton, std::size_t bone, const glm::dvec3& from,
              const glm::dvec3& to) noexcept {
  const BoneEnd joint = skeleton.joint(bone);
  const glm::dvec3 start = (from - joint.position) * joint.axes;
  const glm::dvec3 way = (to - from) * joint.axes;
  for (int i = 0; i < 3; ++i) skeleton.set(bone, x_row + i, start[i]);
  skeleton.set(bone, length_row, glm::length(way));
  if (way == glm::dvec3(0)) return;
  skeleton.set(bone, theta_row, std::atan2(way.z, way.x) / radians(1));
  skeleton.set(bone, phi_row, std::acos(glm::normalize(way).y) / radians(1));
}

}  // namespace

LearnedSolver::LearnedSolver(const Rig& rig, const LearnedGait& gait)
    : rig_(rig),
      gait_(gait),
      walker_(*gait.network, walker_setup(gait)),
      frame_(walker_.frame()),
      clip_(rig, {&gait.figure, 1}),
      joints_(humanoid::joints.size()) {}

void LearnedSolver::advance(locomotion::Aim aim, locomotion::Walker::Framing framing,
                            double step_s) noexcept {
  aim.speed /= gait_.scale;
  framing.range /= gait_.scale;
  walker_.advance(aim, framing, step_s);
  frame_ = walker_.frame();
}

void LearnedSolver::pose(Values& values) noexcept {
  frame_.pose.with_arm_swing(gait_.arm_swing).place_joints(joints_);
  clip_.play_frame(joints_, values);
  for (const std::size_t root : gait_.roots)
    std::copy_n(&rig_.rest()[row_id(root, x_row)], 3, &values[row_id(root, x_row)]);
}

void LearnedSolver::solve(Skeleton& skeleton, const SolverWeights& solver_weights) const noexcept {
  const BoneEnd base = skeleton.joint(gait_.roots.front());
  const Stage stage{
      base.position + base.axes * (gait_.home + gait_.scale * (frame_.shown - frame_.root)),
      glm::quat_cast(base.axes), gait_.scale};
  // A tape already contains its movement, so it applies only if its bones are armed.
  const double share = solver_weights.of_param(row_id(gait_.roots.front(), x_row));
  if (share > 0) {
    std::array targets{leg_target(stage, 0), leg_target(stage, 1)};
    move_body(skeleton, stage, targets, share);
    for (const std::size_t side : {0, 1}) {
      const LearnedGait::Leg& leg = gait_.legs[side];
      // Its twist stands for the leg, as its phi does for a reach, which may be solved apart.
      const double own = solver_weights.of_param(row_id(leg.bones.back(), twist_row));
      move_leg(skeleton, leg, targets[side], std::min(share, own));
    }
  }
  draw_ground(skeleton, stage, solver_weights, share);
}

LearnedSolver::LegTarget LearnedSolver::leg_target(const Stage& stage,
                                                   std::size_t side) const noexcept {
  constexpr double most_toe_bend = 1;
  const locomotion::Walker::Foot& foot = frame_.feet[side];
  const locomotion::Terrain& terrain = walker_.terrain();
  const double pitch = foot.pitch;
  const double roll = frame_.pose[BodyPose::foot_roll(side)] * (1 - foot.locked);
  const glm::dquat flat = terrain.tilt_at(foot.sole) * locomotion::yawed(foot.yaw);
  // Toes stay on the ground as the heel rises.
  const double toe_bend = std::clamp(pitch, 0.0, most_toe_bend) *
                          locomotion::ramp(foot.sole.y - terrain.height_at(foot.sole), 0.1, 0);
  // A knee follows a foot that is locked at another angle than the network's.
  const double twist = foot.yaw - frame_.heading - frame_.pose[BodyPose::foot_yaw(side)];
  return {stage(foot.sole + flat * gait_.foot_shape.ankle_offset(pitch, roll)),
          stage.turn * locomotion::yawed(frame_.heading + twist / 2) * frame_.pose.knee_axis(side),
          stage.turn * flat * locomotion::foot_turn(pitch, roll),
          stage.turn * flat * locomotion::foot_turn(pitch - toe_bend, roll)};
}

// The hips sink any further that this figure's must for a locked foot to reach. What a controller
// has added to the root's offset moves them too.
void LearnedSolver::move_body(Skeleton& skeleton, const Stage& stage,
                              std::span<LegTarget, 2> targets, double share) const noexcept {
  const auto hip = [&](std::size_t side) {
    return skeleton[gait_.legs[side].bones.front()].start.position;
  };
  const ParamId offset = row_id(gait_.roots.front(), x_row);
  const glm::dvec3 sway = point_at(skeleton.values, offset) - point_at(rig_.rest(), offset);
  const glm::dquat facing = locomotion::yawed(frame_.heading);
  const glm::dquat turn = stage.turn * facing * glm::conjugate(stage.turn);
  const glm::dvec3 higher =
      (gait_.foot_shape.ankle - locomotion::FootShape().ankle - frame_.sink) * locomotion::upward;
  const glm::dvec3 pivot = (hip(0) + hip(1)) / 2.0;
  glm::dvec3 hips = stage(frame_.root + higher +
                          facing * (frame_.pose.vector(BodyPose::hips) + sway / gait_.scale));

  const double length = gait_.scale * locomotion::leg_m;
  double sink = 0;
  for (const std::size_t side : {0, 1}) {
    const glm::dvec3 span = targets[side].ankle - hips - turn * (hip(side) - pivot);
    const locomotion::Walker::Foot& foot = frame_.feet[side];
    const double reach = length * locomotion::eased_reach(glm::length(span) / length);
    const double drop = locomotion::drop_to_reach(glm::conjugate(stage.turn) * span, reach);
    sink = std::max(sink, foot.locked * std::min(drop, length / 4));
    targets[side].reach =
        std::min(reach, length * std::cos((1 - foot.locked) * foot.least_bend / 2));
  }
  hips -= stage.turn * (sink * locomotion::upward);

  const glm::dquat part = partial_rotation(turn, share);
  for (const std::size_t root : gait_.roots) {
    const glm::dvec3 arm = skeleton[root].start.position - pivot;
    skeleton.turn_limb(root, part);
    skeleton.shift(root, share * (hips - pivot) + part * arm - arm);
    skeleton.place_limb(root);
  }
}

void LearnedSolver::move_leg(Skeleton& skeleton, const LearnedGait::Leg& leg,
                             const LegTarget& target, double share) noexcept {
  if (share == 0) return;
  const glm::dvec3 hip = skeleton[leg.bones.front()].start.position;
  const glm::dvec3 span = target.ankle - hip;
  const glm::dvec3 ankle = hip + unit_or_zero(span) * std::min(glm::length(span), target.reach);
  const glm::dvec3 own_ankle = skeleton[leg.bones.back()].end.position;
  int no_restarts = 0;
  JointChain(skeleton, leg.bones)
      .reach(glm::mix(own_ankle, ankle, share), glm::cross(span, target.knee_axis), no_restarts);
  skeleton.place_limb(leg.bones.front());

  if (!leg.foot) return;
  const auto turn_of = [&](const LearnedGait::FlatBone& part) {
    return glm::quat_cast(skeleton[part.bone].start.axes) * glm::conjugate(part.flat);
  };
  const auto lay = [&](const LearnedGait::FlatBone& part, const glm::dquat& turn) {
    skeleton.turn(part.bone, partial_rotation(turn * glm::conjugate(turn_of(part)), share));
    skeleton.place_limb(part.bone);
  };
  const LearnedGait::FlatBone& foot = *leg.foot;
  lay(foot, target.foot);
  // The foot turns about the ankle, even if it starts at the heel or does not hang from the shin.
  const glm::dvec3 start = skeleton[leg.bones.back()].end.position + turn_of(foot) * leg.foot_start;
  skeleton.shift(foot.bone, share * (start - skeleton[foot.bone].start.position));
  skeleton.place_limb(foot.bone);
  if (leg.toes) lay(*leg.toes, target.toes);
}

// The lines are fixed to the ground. Each shrinks to nothing as it leaves the disc, and its bones
// then draw the one that enters at the other side.
void LearnedSolver::draw_ground(Skeleton& skeleton, const Stage& stage,
                                const SolverWeights& solver_weights, double share) const noexcept {
  const Ground& ground = gait_.ground;
  const std::size_t pieces = ground.bones.size() / (2 * ground.lines);
  const double radius = ground.radius / gait_.scale;
  for (std::size_t line = 0; line < 2 * ground.lines && pieces > 0; ++line) {
    const bool runs_forward = line < ground.lines;
    const glm::dvec3 along = runs_forward ? locomotion::forward : locomotion::leftward;
    const glm::dvec3 across = runs_forward ? locomotion::leftward : locomotion::forward;
    const double first =
        (2 * static_cast<double>(line) + 1) / static_cast<double>(ground.lines) - 1;
    const double aside = std::remainder(first * radius - glm::dot(frame_.root, across), 2 * radius);
    const double half = std::sqrt(std::max(radius * radius - aside * aside, 0.0));
    const auto point = [&](std::size_t i) {
      const double out = 2 * static_cast<double>(i) / static_cast<double>(pieces) - 1;
      glm::dvec3 place = frame_.root + aside * across + out * half * along;
      place.y = walker_.terrain().height_at(place);
      return stage(place);
    };
    glm::dvec3 from = point(0);
    for (std::size_t i = 0; i < pieces; ++i) {
      const std::size_t bone = ground.bones[line * pieces + i];
      const glm::dvec3 to = point(i + 1);
      if (const double own = std::max(share, solver_weights.of_param(row_id(bone, x_row)));
          own > 0) {
        const Skeleton::BoneState plain = skeleton.bone_state(bone);
        lay_bone(skeleton, bone, from, to);
        skeleton.blend_from(bone, plain, own);
        skeleton.place_limb(bone);
      }
      from = to;
    }
  }
}

}  // namespace animac
