#pragma once

#include <vector>

#include "core/control/control.hpp"
#include "load/formats/rig/param_reader.hpp"

namespace animac {

// The [[control]] tables of a rig, a map or a show, with one Control for each value that they name.
std::vector<Control> read_controls(const TomlValue& root, const Rig& rig, TargetReader& targets);

// A file with controls does, unless it says otherwise.
bool replaces_default_map(const TomlValue& root);

}  // namespace animac
