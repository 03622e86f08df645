#include "app/edit/posing.hpp"

#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <utility>

#include "app/edit/skin_pick.hpp"
#include "core/base/maths.hpp"
#include "core/motion/solve/chain.hpp"
#include "core/rig/rotation.hpp"

namespace animac {

std::optional<std::size_t> bone_at(const Rig& rig, const Values& values, glm::vec2 point,
                                   float margin) {
  const std::vector<PosedBone> posed = pose(rig, values);
  const std::optional<SkinHit> skin = skin_at(rig, values, point);
  for (const float reach : {0.0F, margin}) {
    std::optional<std::size_t> found = skin ? std::optional(skin->bone) : std::nullopt;
    float nearest = skin ? skin->depth : -INFINITY;
    for (std::size_t bone = 0; bone < posed.size(); ++bone) {
      if (wears_skin(rig, bone)) continue;  // turning it would move nothing
      const BoneOutline shape(rig, values, bone, posed[bone]);
      if (!shape.covers(point, reach) || !(shape.depth_at(point) > nearest)) continue;
      nearest = shape.depth_at(point);
      found = bone;
    }
    if (found) return found;
  }
  return std::nullopt;
}

BoneDrag::BoneDrag(const Rig& rig, const Values& values, std::size_t bone, glm::vec2 from)
    : bone_(bone),
      from_(from),
      start_(angles_of(values, bone)),
      last_(start_),
      carries_children_(false) {
  const std::vector<PosedBone> posed = pose(rig, values);
  const Camera camera(values);
  joint_ = BoneOutline(rig, values, bone, posed[bone]).start();
  view_ = camera.turn * joint_axes(rig, values, posed, bone);
  // As if it were straight, since a bend is added to these angles.
  axes_ = view_ * rotation(Axis::y, -start_.theta_deg) * rotation(Axis::z, -start_.phi_deg) *
          rotation(Axis::y, -start_.twist_deg);
  for (std::size_t child = 0; child < posed.size(); ++child) {
    carries_children_ |= std::cmp_equal(rig.bones()[child].parent, bone) &&
                         values[param_id("bone.*.joint", child)] != 0;
  }
}

std::vector<ParamValue> BoneDrag::changes(glm::vec2 to, bool in_depth) {
  const auto bearing = [this](glm::vec2 point) {
    return double{std::atan2(point.y - joint_.y, point.x - joint_.x)};
  };
  const double side = bearing(from_);
  const glm::dquat turn = in_depth ? glm::angleAxis(3.0 * (from_.y - to.y),
                                                    glm::dvec3(std::sin(side), -std::cos(side), 0))
                                   : glm::angleAxis(bearing(to) - side, glm::dvec3(0, 0, 1));
  last_ = angles_for(glm::transpose(view_) * glm::mat3_cast(turn) * axes_, last_);
  const auto change = [this](BoneParam param, double degrees) {
    return ParamValue{param_id(param, bone_), static_cast<float>(centred_deg(degrees))};
  };
  std::vector<ParamValue> changes{change("bone.*.theta", last_.theta_deg - start_.theta_deg),
                                  change("bone.*.phi", last_.phi_deg - start_.phi_deg)};
  if (carries_children_)
    changes.push_back(change("bone.*.twist", last_.twist_deg - start_.twist_deg));
  return changes;
}

LimbDrag::LimbDrag(const Rig& rig, const Values& values, std::vector<std::size_t> bones,
                   glm::vec2 from)
    : rig_(rig), start_(values), bones_(std::move(bones)), from_(from) {
  const Camera camera(values);
  const glm::vec3 end = camera.to_view(pose(rig, values)[bones_.back()].end.position);
  const double scale = camera.zoom * camera.lens.magnification(end.z);
  to_world_ = glm::transpose(camera.turn) * (scale != 0 ? 1 / scale : 0);
}

std::optional<LimbDrag> LimbDrag::of(const Program& program, const Values& values, std::size_t bone,
                                     glm::vec2 from) {
  const Rig& rig = program.rig;
  const int parent = rig.bones()[bone].parent;
  for (std::size_t i = 0; i < program.motion.reaches.size(); ++i) {
    const Reach& reach = program.motion.reaches[i];
    const auto ids = rig.params().ids<spec::reach_rows>(i);
    const auto last_long =
        std::find_if(reach.bones.rbegin(), reach.bones.rend(),
                     [&](std::size_t each) { return stretched_length(values, each) > 0; });
    const bool is_its_end = std::cmp_equal(parent, reach.bones.back()) ||
                            (last_long != reach.bones.rend() && *last_long == bone);
    if (!is_its_end || values[ids["reach.*.weight"]] == 0) continue;
    LimbDrag drag(rig, values, reach.bones, from);
    drag.target_ = ids["reach.*.x"];
    if (reach.to)
      drag.to_world_ = glm::transpose(pose(rig, values)[*reach.to].end.axes) * drag.to_world_;
    return drag;
  }

  if (parent == navel || rig.limb(bone).size() > 1) return std::nullopt;
  std::vector<std::size_t> bones = JointChain::bones_to(rig, parent, 2);
  const bool is_limb = bones.size() >= 2 && rig.limb(bones.front()).size() == bones.size() + 1;
  return is_limb ? std::optional(LimbDrag(rig, values, std::move(bones), from)) : std::nullopt;
}

std::vector<ParamValue> LimbDrag::changes(glm::vec2 to, bool in_depth) const {
  const glm::dvec2 moved = to - from_;
  const glm::dvec3 way =
      to_world_ * (in_depth ? glm::dvec3(moved.x, 0, -moved.y) : glm::dvec3(moved, 0));
  std::vector<ParamValue> changes;
  for (int i = 0; i < 3 && target_; ++i)
    changes.push_back({*target_ + i, static_cast<float>(way[i])});
  if (target_) return changes;

  Values values = start_;
  std::vector<PosedBone> posed = pose(rig_, values);
  Skeleton skeleton(rig_, values, posed);
  int step_budget = 10000;
  JointChain(skeleton, bones_)
      .reach(posed[bones_.back()].end.position + way, glm::dvec3(0), step_budget);
  for (const std::size_t bone : bones_) {
    for (std::size_t row = 0; row < Skeleton::BoneState().size(); ++row) {
      const ParamId id = row_id(bone, row);
      const double change = double{values[id]} - start_[id];
      changes.push_back(
          {id, static_cast<float>(spec::bone_rows[row].wrap == Wrap::none ? change
                                                                          : centred_deg(change))});
    }
  }
  return changes;
}

}  // namespace animac
