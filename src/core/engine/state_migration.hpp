#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "core/engine/program.hpp"

namespace animac {

// How one program replaces another.
enum class ProgramChangeKind {
  edit,        // the same figure: all overrides and phases are kept
  next_figure  // only session parameters are kept, like tempo and blackout
};

// Maps an old program's state to a new one. Matching by name is slow, so it is done beforehand and
// the audio thread only copies.
struct StateMigration {
  StateMigration() = default;
  StateMigration(const Program& program, const Program& old, ProgramChangeKind how);

  using IndexPairs =
      std::vector<std::pair<std::size_t, std::size_t>>;  // the new index, then the old

  ProgramChangeKind change = ProgramChangeKind::edit;
  std::vector<std::optional<ParamId>> new_ids;      // for each old parameter
  std::vector<std::optional<ParamId>> ids_by_name;  // the same, even if its state is not kept
  IndexPairs controls, oscillators, followers;
  // The scenes that both programs write alike, or lack. One that was stored over any of these is
  // still the newest.
  std::bitset<max_scenes> unchanged_scenes;
};

}  // namespace animac
