#pragma once

#include "core/engine/program.hpp"

namespace animac {

// Whether it is a bone's theta, phi or twist.
bool is_joint_angle(const ParamTable& params, ParamId id) noexcept;

// How many degrees may be added to such an angle, each way: as far as suits that kind of limb and
// its joint's limits, and no farther than keeps it out of the body, at rest and as the figure
// moves.
Range limb_range(const Program& program, ParamId id);

}  // namespace animac
