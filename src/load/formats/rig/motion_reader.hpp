#pragma once

#include "core/motion/motion_spec.hpp"
#include "load/formats/rig/param_reader.hpp"

namespace animac {

// The keys, and what is not a value in each blend, clip, steer, reach, look, spring and flock. No
// file is opened. A blend's other shape goes into the rig.
MotionSpec read_motion(const TomlValue& root, Rig& rig, TargetReader& targets);

}  // namespace animac
