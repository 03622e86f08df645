#pragma once

#include <vector>

#include "core/control/control.hpp"
#include "load/formats/rig/param_reader.hpp"

namespace animac {

// Reads the [[control]] tables of a rig, map or show: one Control for each parameter they target.
std::vector<Control> read_controls(const TomlValue& root, const Rig& rig, TargetReader& targets);

// Whether the file's controls replace the default map. True if it has any, unless `default_map` is
// set.
bool replaces_default_map(const TomlValue& root);

}  // namespace animac
