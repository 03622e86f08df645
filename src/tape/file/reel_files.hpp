#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tape/file/tape_label.hpp"

namespace animac {

// Where one reel of a tape lies. A take has a reel for each rig that it was played on.
struct ReelFiles {
  std::vector<std::filesystem::path> files;  // several, if an editor has split its tracks
  std::optional<TapeLabel> label;
  std::string label_error;  // why there is none, if it is damaged
};

// The reel that the user named, and those that run on from it. The names are one file, or the files
// of its tracks, or their folder, or the first of them. Throws Error.
std::vector<ReelFiles> find_reels(std::span<const std::string> names);

// take.wav, take-2.wav, take-3.wav: the one after this.
std::filesystem::path next_numbered_path(const std::filesystem::path& path);

// The first from this one on that does not exist.
std::filesystem::path first_unused_path(std::filesystem::path path);

}  // namespace animac
