#pragma once

#include "load/program/load.hpp"
#include "tape/file/reel_files.hpp"

namespace animac {

// For the rig in the label of the reel that holds this time. Throws Error.
std::unique_ptr<RigSource> resolve_tape(Resources& resources, std::span<const ReelFiles> reels,
                                        double time_s, LoadedProgram& loaded);

}  // namespace animac
