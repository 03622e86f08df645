#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "core/engine/program.hpp"

namespace animac {

// How one act follows another.
enum class Change {
  edit,        // the same figure: every hand and phase stays where it is
  next_figure  // only what belongs to the evening stays, like the tempo and the blackout
};

// What a new act takes over from the one before. It goes by names, which is slow, so it is worked
// out beforehand and the audio thread only copies.
struct Legacy {
  Legacy() = default;
  Legacy(const Act& act, const Act& old, Change how);

  using Heirs = std::vector<std::pair<std::size_t, std::size_t>>;  // the new index, then the old

  Change change = Change::edit;
  std::vector<std::optional<ParamId>> new_ids;    // of each old value
  std::vector<std::optional<ParamId>> namesakes;  // the same, though no hand carries over
  Heirs controls, oscillators, followers;
};

}  // namespace animac
