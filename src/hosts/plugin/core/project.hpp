#pragma once

#include <string>
#include <vector>

#include "core/engine/state.hpp"
#include "core/rig/param_table.hpp"

namespace animac {

inline constexpr int project_version = 1;
inline constexpr std::size_t max_project_bytes = std::size_t{4} << 20U;

// What a DAW's project keeps of one instance, besides the host's parameters. It has the text of
// every file but the artwork, so it opens the same when those have changed or gone.
struct Project {
  struct File {
    std::string name, text;
  };

  File rig;                           // with its parts enclosed
  std::string folder;                 // that its artwork is named from
  std::vector<std::string> maps;      // that came with it
  std::vector<std::string> settings;  // as --set, for what a show gave to one of its parts
  std::string learned, scenes;        // maps that were made here
  bool is_edited = false;             // since the rig was opened

  // These outlast a change of rig.
  File controller, scope;
  bool has_z = false;
  MemberNames slots;
};

struct SavedProject {
  Project project;
  ProcessorState state;
};

// A stored format, which every later version must read. These throw Error.
std::string project_text(const Project& project, const ProcessorState& state = {});
SavedProject read_project(std::string_view text);

}  // namespace animac
