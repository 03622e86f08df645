#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/base/diagnostic.hpp"
#include "core/engine/program.hpp"
#include "load/formats/show_file.hpp"
#include "load/resources/memory_resources.hpp"

namespace animac {

// Layers of controls, lowest first. The user's own come above these.
inline constexpr int default_layer = 0;
inline constexpr int controller_layer = 1;

struct LoadedProgram {
  Program program;
  std::vector<Diagnostic> warnings;
  std::string name;
  std::optional<ShowFile> show;
  std::filesystem::path show_file;
  std::size_t entry = 0;
  std::vector<std::filesystem::path>
      files;  // every source file, including optional ones that are missing
  std::filesystem::path learned_file;  // where a learned control goes
  std::filesystem::path scenes_file;
  std::filesystem::path rig_file;
  std::string rig_text;  // the file's text, ignoring any draft
  double begin_s = 0;    // where the tape begins
  FileTexts texts;       // of the show, the script, the maps, and the rig with its parts
  std::string error;     // why the last good version is in use

  // Null unless it is one of a show.
  const ShowFile::Entry* piece() const noexcept { return show ? &show->set_list[entry] : nullptr; }
  std::size_t entries() const noexcept { return show ? show->set_list.size() : 1; }
};

}  // namespace animac
