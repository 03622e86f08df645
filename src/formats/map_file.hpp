#pragma once

#include <vector>

#include "control/control.hpp"
#include "formats/param_reader.hpp"

namespace animac {

// The [[control]] tables of a rig or a map, with one Control for each value that they name.
std::vector<Control> read_controls(const TomlValue& root, const ParamTable& params,
                                   TargetReader& targets);

// A file of controls for any rig.
struct MapFile {
  std::vector<Control> controls;
  std::vector<Diagnostic> warnings;  // targets that this rig lacks
};

// Throws Error.
MapFile read_map(TomlFile& file, const ParamTable& params);

// Throws Error for the faults that it has whatever the rig.
inline void check_map(TomlFile& file) { read_map(file, any_rig()); }

}  // namespace animac
