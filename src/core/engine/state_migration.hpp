#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "core/engine/program.hpp"

namespace animac {

// How one act follows another.
enum class ProgramChangeKind {
  edit,        // the same figure: every hand and phase stays where it is
  next_figure  // only what belongs to the evening stays, like the tempo and the blackout
};

// What a new act takes over from the one before. It goes by names, which is slow, so it is worked
// out beforehand and the audio thread only copies.
struct StateMigration {
  StateMigration() = default;
  StateMigration(const Program& program, const Program& old, ProgramChangeKind how);

  using IndexPairs =
      std::vector<std::pair<std::size_t, std::size_t>>;  // the new index, then the old

  ProgramChangeKind change = ProgramChangeKind::edit;
  std::vector<std::optional<ParamId>> new_ids;      // of each old value
  std::vector<std::optional<ParamId>> ids_by_name;  // the same, though no hand carries over
  IndexPairs controls, oscillators, followers;
};

}  // namespace animac
