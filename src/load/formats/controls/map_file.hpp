#pragma once

#include <vector>

#include "core/control/control.hpp"
#include "core/control/scenes.hpp"
#include "load/formats/rig/param_reader.hpp"

namespace animac {

// A file of controls and scenes for any rig.
struct MapFile {
  std::vector<Control> controls;
  std::vector<Scene> scenes;
  bool replaces_default = false;     // whether it replaces the default map
  std::vector<Diagnostic> warnings;  // targets that this rig lacks
};

// Throws Error.
MapFile read_map(TomlFile& file, const Rig& rig);

// Substrings of the port names of the controllers that a map is for.
std::vector<std::string> read_controllers(TomlFile& file);

// Throws Error for any error that does not depend on the rig.
inline void check_map(TomlFile& file) { read_map(file, any_rig()); }

}  // namespace animac
