#pragma once

#include "load/formats/rig/param_reader.hpp"
#include "core/motion/motion_spec.hpp"

namespace animac {

// The keys, and what is not a value in each blend, clip, steer, reach, look, spring and flock. No
// file is opened. A blend's other shape goes into the rig.
Moves read_moves(const TomlValue& root, Rig& rig, TargetReader& targets);

}  // namespace animac
