#include "rig/pose.hpp"

#include "rig/rotation.hpp"

namespace animac {

void pose(const Rig& rig, const Values& values, std::span<PosedBone> posed) noexcept
    ANIMAC_NONBLOCKING {
  const BoneEnd origin{
      {values[param_id("navel.x")], values[param_id("navel.y")], values[param_id("navel.z")]},
      glm::dmat3(1)};

  for (const std::size_t bone : rig.parents_first()) {
    const auto value = [&](BoneParam param) { return values[param_id(param, bone)]; };
    const int parent = rig.bones()[bone].parent;
    const BoneEnd& joint = parent == navel ? origin : posed[static_cast<std::size_t>(parent)].end;

    glm::dvec3 offset(value("bone.*.x"), value("bone.*.y"), value("bone.*.z"));
    glm::dmat3 axes = rotation(Axis::y, -value("bone.*.theta")) *
                      rotation(Axis::z, -value("bone.*.phi")) *
                      rotation(Axis::y, -value("bone.*.twist"));
    if (as_choice<Joint>(value("bone.*.joint")) == Joint::relative) {
      offset = joint.axes * offset;
      axes = joint.axes * axes;
    }
    const glm::dvec3 start = joint.position + offset;
    posed[bone] = {{start, axes}, {start + axes[1] * double{value("bone.*.length")}, axes}};
  }
}

std::vector<PosedBone> pose(const Rig& rig, const Values& values) {
  std::vector<PosedBone> posed(rig.bones().size());
  pose(rig, values, posed);
  return posed;
}

}  // namespace animac
