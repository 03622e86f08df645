#pragma once

#include <vector>

#include "core/deck/deck.hpp"
#include "core/engine/program.hpp"

namespace animac {

// The parameters that its animation, oscillators and followers move, each once.
std::vector<ParamId> automated_ids(const Program& program);

// The rows that a tape of it holds from the start: those in which a parameter differs from its
// default, or is animated or bound.
RowSet rows_in_use(const Program& program);

// For each parameter that a tape could hold, whether it is missing from all the loaded reels.
std::vector<bool> missing_lanes(const ParamTable& params, const DeckSetup& deck);

// For each, whether it ignores the tape: it is set explicitly or only the rig moves it, and it is
// not armed.
std::vector<bool> pinned_lanes(const Program& program, const std::vector<bool>& missing);

}  // namespace animac
