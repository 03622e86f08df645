#include "rig/pose.hpp"

#include "rig/rotation.hpp"
#include "rig/spine.hpp"

namespace animac {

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
          bone_axes(value("bone.*.theta"), value("bone.*.phi"), value("bone.*.twist"));
      reach = placed.start.axes[1];
    }
    if (value("bone.*.wring") != 0) placed.end.axes *= rotation(Axis::y, -value("bone.*.wring"));
    if (as_choice<Joint>(value("bone.*.joint")) == Joint::relative) {
      offset = joint.axes * offset;
      reach = joint.axes * reach;
      placed.start.axes = joint.axes * placed.start.axes;
      placed.end.axes = joint.axes * placed.end.axes;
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
