#pragma once

#include "rig/pose.hpp"

namespace animac {

struct Angles {
  double theta_deg = 0;
  double phi_deg = 0;
  double twist_deg = 0;
};

Angles angles_of(const Values& values, std::size_t bone) noexcept;

// Those that give a bone these axes. Of the two ways to write them, it is the one nearer to `near`.
Angles angles_for(const glm::dmat3& axes, const Angles& near) noexcept;

// The axes in which a bone's angles and offset are measured.
glm::dmat3 joint_axes(const Rig& rig, const Values& values, std::span<const PosedBone> posed,
                      std::size_t bone) noexcept;

}  // namespace animac
