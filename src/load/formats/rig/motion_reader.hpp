#pragma once

#include "core/motion/motion_spec.hpp"
#include "load/formats/rig/param_reader.hpp"

namespace animac {

// Reads the keys, and the non-parameter fields of each blend, clip, steer, reach, look, spring and
// flock. Opens no file. Blend shapes are stored in the rig.
MotionSpec read_motion(const TomlValue& root, Rig& rig, TargetReader& targets);

}  // namespace animac
