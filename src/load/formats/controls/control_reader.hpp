#pragma once

#include <vector>

#include "core/control/control.hpp"
#include "load/formats/rig/param_reader.hpp"

namespace animac {

inline constexpr int default_strips = 8;  // in a bank

// In the order of `Takeover`.
inline constexpr auto takeovers = std::to_array<std::string_view>({"jump", "pickup", "scale"});

// Reads the [[control]] tables of a rig, map or show: one Control for each parameter they target.
std::vector<Control> read_controls(const TomlValue& root, const Rig& rig, TargetReader& targets);

// Whether the control rests at 0 rather than in the middle.
bool rests_at_zero(const Control& control);

// Whether the file's controls replace the default map. True if it has any, unless `default_map` is
// set.
bool replaces_default_map(const TomlValue& root);

}  // namespace animac
