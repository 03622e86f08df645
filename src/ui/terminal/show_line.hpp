#pragma once

#include "app/live/program_status.hpp"

namespace animac {

// The time into the piece, its transition, and the piece that is cued. Empty if a show has none of
// those to tell.
std::string show_line(const ProgramStatus& show, const PieceStatus& piece);

}  // namespace animac
