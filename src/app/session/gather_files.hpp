#pragma once

#include <filesystem>

namespace animac {

// Copies a rig with its parts, artwork, learned knobs and scenes, a tape with all its reels, or any
// other file alone, into a folder. Several files get a new folder there, and keep their places
// relative to each other. Replaces nothing, and returns the copy of `file`. Throws Error.
std::filesystem::path gather_file(const std::filesystem::path& file,
                                  const std::filesystem::path& folder);

}  // namespace animac
