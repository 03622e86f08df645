#pragma once

#include "load/formats/rig/rig_file.hpp"

namespace animac {

// Reads each effect's kind and formula, and gives it that kind's defaults for the values that its
// table leaves out. Throws Error at the first fault in a formula.
void read_effects(RigFile& into, const std::vector<TomlValue>& tables, bool is_top_level);

}  // namespace animac
