#pragma once

#include <span>

#include "tape/file/program_request.hpp"
#include "tape/file/reel_files.hpp"

namespace animac {

// The reel that holds this time.
const ReelFiles& reel_at(std::span<const ReelFiles> reels, double time_s);

// The same, for its rig. Throws Error if it has lost its label.
const ReelFiles& labelled_reel(std::span<const ReelFiles> reels, double time_s);

// Says which of a program's parameters are armed and which are never the tape's, and warns of bones
// that the two do not share. A show's sound and MIDI file give way to the tape. Throws Error if
// they share none, and UsageError for a faulty target.
void match_to_tape(LoadedProgram& loaded, const ProgramRequest& request,
                   std::span<const ReelFiles> reels);

// The same for the tape of a show's piece, if it has one.
void match_to_own_tape(LoadedProgram& loaded, const ProgramRequest& request);

// The parameters that a target names or, if it names bones, all those of the bones and their
// descendants. "notes" is all that a keyboard plays, and "note.5" is one slot.
std::vector<ParamId> values_to_arm(const Rig& rig, std::string_view target);

}  // namespace animac
