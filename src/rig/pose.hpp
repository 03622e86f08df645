#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

#include "base/realtime.hpp"
#include "rig/rig.hpp"

namespace animac {

// A place on a bone's axis and the bone's axes there: the columns u, d (along it) and v.
struct BoneEnd {
  glm::dvec3 position;
  glm::dmat3 axes;
};

// A bone in the world. Children hang from `end` alone, so they need not know the bone's shape.
struct PosedBone {
  BoneEnd start;
  BoneEnd end;
};

// Places every bone. `posed` has one entry for each, in the rig's order.
void pose(const Rig& rig, const Values& values, std::span<PosedBone> posed) noexcept
    ANIMAC_NONBLOCKING;

std::vector<PosedBone> pose(const Rig& rig, const Values& values);

}  // namespace animac
