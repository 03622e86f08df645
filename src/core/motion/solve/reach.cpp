#include "core/motion/solve/reach.hpp"

#include <glm/matrix.hpp>
#include <utility>

#include "core/motion/solve/chain.hpp"

namespace animac {

ReachSolver::ReachSolver(const Rig& rig, const Reach& reach, std::size_t number)
    : reach_(reach), ids_(rig.params().ids<spec::reach_rows>(number)), plain_(reach.bones.size()) {
  for (const std::size_t bone : rig.limb(reach.bones.back())) {
    if (std::cmp_equal(rig.bones()[bone].parent, reach.bones.back()))
      children_.emplace_back(bone, glm::dmat3(1));
  }
}

void ReachSolver::solve(Skeleton& skeleton, const SolverWeights& solver_weights,
                        int& step_budget) noexcept {
  const Values& values = skeleton.values;
  const std::span<const std::size_t> bones = reach_.bones;
  const bool is_pinned = values[ids_["reach.*.pin"]] != 0;
  const glm::dvec3 last_end = pinned_.value_or(skeleton[bones.back()].end.position);
  pinned_ = is_pinned ? last_end : skeleton[bones.back()].end.position;
  const auto planted = std::exchange(planted_, std::nullopt);
  const double weight = values[ids_["reach.*.weight"]] *
                        std::max(solver_weights.of(ids_, bones), planted ? planted->second : 0);
  if (weight == 0) return;

  glm::dvec3 target = skeleton.to_world(reach_.to, point_at(values, ids_["reach.*.x"]));
  if (is_pinned) target = last_end;
  if (planted) target = planted->first;
  const glm::dvec3 pole =
      skeleton.joint(bones.front()).axes * unit_or_zero(point_at(values, ids_["reach.*.pole_x"]));
  for (std::size_t i = 0; i < bones.size(); ++i) plain_[i] = skeleton.bone_state(bones[i]);
  for (auto& [child, axes] : children_) axes = skeleton[child].start.axes;

  JointChain(skeleton, bones).reach(target, pole, step_budget);
  for (std::size_t i = 0; i < bones.size(); ++i) skeleton.blend_from(bones[i], plain_[i], weight);

  if (reach_.level || is_pinned || planted) {
    skeleton.place(bones);
    for (const auto& [child, axes] : children_) {
      skeleton.place(child);
      skeleton.turn(child, glm::quat_cast(axes * glm::transpose(skeleton[child].start.axes)));
    }
  }
  skeleton.place_limb(bones.front());
  if (!is_pinned) pinned_ = skeleton[bones.back()].end.position;  // in case it is pinned next
}

// A face turns about its neck and then nods, and so never tilts. A bone that points along its own
// axis takes the shortest rotation.
void solve_look(const LookAt& look, std::size_t number, Skeleton& skeleton,
                const SolverWeights& solver_weights) noexcept {
  const Values& values = skeleton.values;
  const auto ids = skeleton.rig.params().ids<spec::look_rows>(number);
  const double weight = values[ids["look.*.weight"]] * solver_weights.of(ids, {&look.bone, 1});
  if (weight == 0) return;

  const PosedBone& bone = skeleton[look.bone];
  const glm::dvec3 along = bone.start.axes[1];
  const glm::dvec3 front = bone.start.axes[look.axis];
  const glm::dvec3 eye =
      look.axis == 1 ? bone.start.position : (bone.start.position + bone.end.position) / 2.0;
  const glm::dvec3 way = skeleton.to_world(look.to, point_at(values, ids["look.*.x"])) - eye;
  glm::dquat turn = rotation_between(front, way, along);
  if (look.axis != 1) {
    const glm::dquat swing = rotation_between(front, perpendicular_part(way, along), along);
    turn = rotation_between(swing * front, way) * swing;
  }
  const double angle_deg = 2 * std::acos(std::min(std::abs(turn.w), 1.0)) / radians(1);
  const double allowed = std::min(values[ids["look.*.most"]] / std::max(angle_deg, 1e-9), 1.0);
  skeleton.turn(look.bone, partial_rotation(turn, weight * allowed));
  skeleton.place_limb(look.bone);
}

}  // namespace animac
