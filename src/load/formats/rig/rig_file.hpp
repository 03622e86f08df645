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
  std::filesystem::path folder;    // the rig's own
  std::filesystem::path shipped;   // for a bare name
  Resources* resources = nullptr;  // with none, only embedded files are found
};

// For the rig in this file.
PartSearchPaths parts_beside(Resources& resources, const std::filesystem::path& rig);

// A part's file, for embedding in the rig's text.
struct EmbeddedFile {
  std::string file, folder;  // relative to the rig's folder
  std::string text;
};

// The contents of a rig file.
struct RigFile {
  Rig rig;
  std::vector<Oscillator> oscillators;
  std::vector<Control> controls;  // only those in the file
  std::vector<Follower> followers;
  std::vector<Scene> scenes;
  MotionSpec motion;
  bool replaces_default = false;  // whether its controls replace the default map
  std::vector<Diagnostic> warnings;
  std::vector<EmbeddedFile> embedded_files;
  std::vector<std::filesystem::path> files;  // where those were read from
};

// Throws Error.
RigFile read_rig(TomlFile& file, const PartSearchPaths& search_paths = {});

// A rig's text with its parts' files embedded, so that a tape needs none of them.
std::string embed_files(std::string text, std::span<const EmbeddedFile> embedded_files);

}  // namespace animac
