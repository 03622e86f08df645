#pragma once

#include <vector>

#include "core/control/control.hpp"
#include "core/control/scenes.hpp"
#include "load/text/toml/file.hpp"
#include "core/motion/follower.hpp"
#include "core/motion/motion_spec.hpp"
#include "core/motion/oscillator.hpp"
#include "core/rig/rig.hpp"

namespace animac {

// Where the files of a rig's parts are looked for.
struct RigHome {
  std::filesystem::path folder;   // the rig's own
  std::filesystem::path shipped;  // for a bare name
};

// One of those files.
struct Enclosure {
  std::string file, folder;  // from the rig's own folder
  std::string text;
};

// All that a rig file says.
struct RigFile {
  Rig rig;
  std::vector<Oscillator> oscillators;
  std::vector<Control> controls;  // only those that are written
  std::vector<Follower> followers;
  std::vector<Scene> scenes;
  Moves moves;
  bool replaces_default = false;  // whether the default map gives way to its controls
  std::vector<Diagnostic> warnings;
  std::vector<Enclosure> enclosures;
  std::vector<std::filesystem::path> files;  // that those were read from
};

// Throws Error.
RigFile read_rig(TomlFile& file, const RigHome& home = {});

// A rig's text with its parts' files inside it, so that a tape needs none of them.
std::string enclosing(std::string text, std::span<const Enclosure> enclosures);

}  // namespace animac
