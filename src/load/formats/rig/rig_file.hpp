#pragma once

#include <vector>

#include "core/control/control.hpp"
#include "core/control/scenes.hpp"
#include "core/motion/follower.hpp"
#include "core/motion/motion_spec.hpp"
#include "core/motion/oscillator.hpp"
#include "core/rig/rig.hpp"
#include "load/text/toml/file.hpp"

namespace animac {

// Where the files of a rig's parts are looked for.
struct PartSearchPaths {
  std::filesystem::path folder;   // the rig's own
  std::filesystem::path shipped;  // for a bare name
};

// One of those files.
struct EmbeddedFile {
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
  MotionSpec motion;
  bool replaces_default = false;  // whether the default map gives way to its controls
  std::vector<Diagnostic> warnings;
  std::vector<EmbeddedFile> embedded_files;
  std::vector<std::filesystem::path> files;  // that those were read from
};

// Throws Error.
RigFile read_rig(TomlFile& file, const PartSearchPaths& search_paths = {});

// A rig's text with its parts' files inside it, so that a tape needs none of them.
std::string embed_files(std::string text, std::span<const EmbeddedFile> embedded_files);

}  // namespace animac
