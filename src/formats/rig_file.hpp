#pragma once

#include <vector>

#include "control/control.hpp"
#include "control/scenes.hpp"
#include "formats/toml_file.hpp"
#include "motion/follower.hpp"
#include "motion/oscillator.hpp"
#include "rig/rig.hpp"

namespace animac {

inline constexpr std::size_t max_name_bytes = 128;

// All that a rig file says.
struct RigFile {
  Rig rig;
  std::vector<Oscillator> oscillators;
  std::vector<Control> controls;  // only those that are written
  std::vector<Follower> followers;
  std::vector<Scene> scenes;
  bool replaces_default = false;  // whether the default map gives way to its controls
  std::vector<Diagnostic> warnings;
};

// Throws Error.
RigFile read_rig(TomlFile& file);

}  // namespace animac
