#pragma once

#include "load/formats/rig/rig_file.hpp"

namespace animac {

// What a formula with no expressions does: it waves like a flag.
inline constexpr std::string_view default_x_formula = "x + 0.15 * a * sin(14 * b * y - 3 * time)";

// Reads each effect's kind and formula, and gives it that kind's defaults for the values that its
// table leaves out. Throws Error at the first fault in a formula.
void read_effects(RigFile& into, const std::vector<TomlValue>& tables, bool is_top_level);

}  // namespace animac
