#pragma once

#include <filesystem>
#include <vector>

#include "load/program/load.hpp"

namespace animac {

inline constexpr std::size_t max_artworks = 256;  // files and texts in one rig
inline constexpr std::size_t max_artwork_bytes = std::size_t{512} << 20U;
inline constexpr std::size_t max_videos = 8;  // and cameras

// Reads all that the act's bones wear and carry, each file from the first of `folders` that has it.
// Fills in the rig's artwork and the act's videos, folder and cited files, and adds to `files` and
// `warnings`. No pipe or camera is opened. Throws Error with every fault, at the rig's lines.
// Clips are read too. A tape has their work already, so for its own rig a lost one is only a
// warning.
void load_assets(LoadedProgram& loaded, const std::vector<std::filesystem::path>& folders,
                 bool from_tape = false);

// Warns of each file that is not the one that a tape was recorded with.
void compare_artwork(LoadedProgram& loaded, const std::vector<AssetDigest>& taped,
                     const SourceLocation& tape);

}  // namespace animac
