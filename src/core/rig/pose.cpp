#include "core/rig/pose.hpp"

#include "core/rig/rotation.hpp"
#include "core/rig/spine.hpp"

namespace animac {
namespace {

// `bone_axes`, with its products by 0 and 1 left out.
glm::dmat3 straight_axes(double theta_deg, double phi_deg, double twist_deg) noexcept {
  const auto resolve = [](double degrees) {
    const double angle = radians(centred_deg(degrees >= 180 ? 360 - degrees : -degrees));
    return degrees == 0 ? std::pair(1.0, 0.0) : std::pair(std::cos(angle), std::sin(angle));
  };
  const auto [theta_cos, theta_sin] = resolve(theta_deg);
  const auto [phi_cos, phi_sin] = resolve(phi_deg);
  const auto [twist_cos, twist_sin] = resolve(twist_deg);
  const glm::dvec3 u(theta_cos * phi_cos, phi_sin, -theta_sin * phi_cos);
  const glm::dvec3 v(theta_sin, 0, theta_cos);
  return {u * twist_cos - v * twist_sin,
          glm::dvec3(-theta_cos * phi_sin, phi_cos, theta_sin * phi_sin) + 0.0,
          u * twist_sin + v * twist_cos};
}

}  // namespace

void pose(const Rig& rig, const Values& values, std::span<const std::size_t> bones,
          std::span<PosedBone> posed) noexcept ANIMAC_NONBLOCKING {
  const BoneEnd origin{
      {values[param_id("navel.x")], values[param_id("navel.y")], values[param_id("navel.z")]},
      glm::dmat3(1)};

  for (const std::size_t bone : bones) {
    const auto value = [&](BoneParam param) { return values[param_id(param, bone)]; };
    const int parent = rig.bones()[bone].parent;
    const BoneEnd& joint = parent == navel ? origin : posed[static_cast<std::size_t>(parent)].end;

    glm::dvec3 offset(value("bone.*.x"), value("bone.*.y"), value("bone.*.z"));
    PosedBone& placed = posed[bone];
    glm::dvec3 reach;  // for a length of 1
    if (Spine::is_bent(values, bone)) {
      const Spine spine(values, bone);
      placed.start.axes = spine.start_axes();
      placed.end.axes = spine.end_axes();
      reach = spine.points().back();
    } else {
      placed.start.axes = placed.end.axes =
          straight_axes(value("bone.*.theta"), value("bone.*.phi"), value("bone.*.twist"));
      reach = placed.start.axes[1];
    }
    if (value("bone.*.wring") != 0) placed.end.axes *= rotation(Axis::y, -value("bone.*.wring"));
    if (as_choice<Joint>(value("bone.*.joint")) == Joint::relative) {
      offset = joint.axes * offset;
      reach = joint.axes * reach;
      const bool ends_alike = placed.end.axes == placed.start.axes;
      placed.start.axes = joint.axes * placed.start.axes;
      placed.end.axes = ends_alike ? placed.start.axes : joint.axes * placed.end.axes;
    }
    placed.start.position = joint.position + offset;
    placed.end.position = placed.start.position + reach * stretched_length(values, bone);
  }
}

void pose(const Rig& rig, const Values& values, std::span<PosedBone> posed) noexcept
    ANIMAC_NONBLOCKING {
  pose(rig, values, rig.parents_first(), posed);
}

std::vector<PosedBone> pose(const Rig& rig, const Values& values) {
  std::vector<PosedBone> posed(rig.bones().size());
  pose(rig, values, posed);
  return posed;
}

}  // namespace animac
