#pragma once

#include <vector>

#include "core/deck/deck.hpp"
#include "core/engine/program.hpp"

namespace animac {

// The values that its oscillators and followers move, each once.
std::vector<ParamId> automated_ids(const Program& program);

// The rows that a tape of it is to hold from the start: those in which a value differs from its
// default, or that something is wired to.
RowSet rows_in_use(const Program& program);

// Of each value that a tape could hold, whether it is on none of the reels that were loaded.
std::vector<bool> missing_lanes(const ParamTable& params, const DeckSetup& deck);

// Of each, whether it is never the tape's: it is set or only the rig moves it, and it is not armed.
std::vector<bool> pinned_lanes(const Program& program, const std::vector<bool>& missing);

}  // namespace animac
