#include "show/posing.hpp"

#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <utility>

#include "base/maths.hpp"
#include "rig/rotation.hpp"

namespace animac {

std::optional<std::size_t> bone_at(const Rig& rig, const Values& values, glm::vec2 point,
                                   float margin) {
  const std::vector<PosedBone> posed = pose(rig, values);
  for (const float reach : {0.0F, margin}) {
    std::optional<std::size_t> found;
    float nearest = -INFINITY;
    for (std::size_t bone = 0; bone < posed.size(); ++bone) {
      const Silhouette shape(rig, values, bone, posed[bone]);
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
  joint_ = Silhouette(rig, values, bone, posed[bone]).start();
  view_ = camera.turn * joint_axes(rig, values, posed, bone);
  // As if it were straight, since a bend is added to these angles.
  axes_ = view_ * rotation(Axis::y, -start_.theta_deg) * rotation(Axis::z, -start_.phi_deg) *
          rotation(Axis::y, -start_.twist_deg);
  for (std::size_t child = 0; child < posed.size(); ++child) {
    carries_children_ |= std::cmp_equal(rig.bones()[child].parent, bone) &&
                         values[param_id("bone.*.joint", child)] != 0;
  }
}

std::vector<Setting> BoneDrag::changes(glm::vec2 to, bool in_depth) {
  const auto bearing = [this](glm::vec2 point) {
    return double{std::atan2(point.y - joint_.y, point.x - joint_.x)};
  };
  const double side = bearing(from_);
  const glm::dquat turn = in_depth ? glm::angleAxis(3.0 * (from_.y - to.y),
                                                    glm::dvec3(std::sin(side), -std::cos(side), 0))
                                   : glm::angleAxis(bearing(to) - side, glm::dvec3(0, 0, 1));
  last_ = angles_for(glm::transpose(view_) * glm::mat3_cast(turn) * axes_, last_);
  const auto change = [this](BoneParam param, double degrees) {
    return Setting{param_id(param, bone_), static_cast<float>(centred_deg(degrees))};
  };
  std::vector<Setting> changes{change("bone.*.theta", last_.theta_deg - start_.theta_deg),
                               change("bone.*.phi", last_.phi_deg - start_.phi_deg)};
  if (carries_children_)
    changes.push_back(change("bone.*.twist", last_.twist_deg - start_.twist_deg));
  return changes;
}

}  // namespace animac
