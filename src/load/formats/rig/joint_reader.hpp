#pragma once

#include "core/rig/rig.hpp"
#include "load/text/toml/file.hpp"

namespace animac {

// A [[bone]]'s `type`, `axis`, `limits` and `tween`.
JointConstraints read_joint_constraints(const TomlValue& bone);

// The bones of a [[chain]], which is a Denavit-Hartenberg table.
Rig read_chain(const TomlValue& chain);

// Reads a radius profile: a list of multipliers of r.
std::vector<float> read_radii(const TomlValue& value);

}  // namespace animac
