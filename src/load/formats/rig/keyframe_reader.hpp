#pragma once

#include "core/motion/keys/keyframes.hpp"
#include "load/formats/rig/param_reader.hpp"

namespace animac {

// The [[key]] tables under `parent`, at times up to `latest`.
Keyframes read_keys(const TomlValue& parent, const Rig& rig, TargetReader& targets,
                    double latest = 1e6);

}  // namespace animac
