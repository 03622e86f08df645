#pragma once

#include <cmath>
#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

#include "core/base/realtime.hpp"
#include "core/rig/rig.hpp"

namespace animac {

// A position on a bone's axis and the bone's axes there: the columns u, d (along it) and v.
struct BoneEnd {
  glm::dvec3 position;
  glm::dmat3 axes;
};

// A bone in world space. Children attach to `end` alone, so they need not know the bone's shape.
struct PosedBone {
  BoneEnd start;
  BoneEnd end;
};

inline double stretched_length(const Values& values, std::size_t bone) noexcept {
  return double{values[param_id("bone.*.length", bone)]} * values[param_id("bone.*.stretch", bone)];
}

inline double stretched_r(const Values& values, std::size_t bone) noexcept {
  const double stretch = values[param_id("bone.*.stretch", bone)];
  const double r = values[param_id("bone.*.r", bone)];
  return stretch == 1 ? r : r / std::sqrt(stretch);
}

// Poses the given bones. Each must come after its parent.
void pose(const Rig& rig, const Values& values, std::span<const std::size_t> bones,
          std::span<PosedBone> posed) noexcept ANIMAC_NONBLOCKING;

// Poses every bone. `posed` has one entry for each, in the rig's order.
void pose(const Rig& rig, const Values& values, std::span<PosedBone> posed) noexcept
    ANIMAC_NONBLOCKING;

std::vector<PosedBone> pose(const Rig& rig, const Values& values);

}  // namespace animac
