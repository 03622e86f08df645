#pragma once

#include <filesystem>
#include <vector>

#include "load/program/artwork_budget.hpp"
#include "load/program/loaded_program.hpp"
#include "load/resources/resources.hpp"

namespace animac {

inline constexpr std::size_t max_videos = 8;  // including cameras

// Loads all the artwork that the program's bones refer to, each file from the first of `folders`
// that has it. Fills in the rig's artwork and the program's videos, folder and asset digests, and
// adds to `files` and `warnings`. No pipe or camera is opened. Throws Error with every error,
// located at the rig's lines.
// Clips are loaded too. A tape already holds their motion, so for a tape's own rig a missing clip
// is only a warning.
void load_assets(Resources& resources, LoadedProgram& loaded,
                 const std::vector<std::filesystem::path>& folders, bool from_tape = false);

// Warns of each file that has changed since the tape was recorded.
void compare_artwork(LoadedProgram& loaded, const std::vector<AssetDigest>& taped,
                     const SourceLocation& tape);

}  // namespace animac
