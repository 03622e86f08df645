#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tape/file/tape_label.hpp"

namespace animac {

// The files of one reel of a tape. A take has a reel for each rig that it was played on.
struct ReelFiles {
  std::vector<std::filesystem::path> files;  // several, if an editor has split its tracks
  std::optional<TapeLabel> label;
  std::string label_error;  // set if the label is damaged
  // If the reel begins in a transition, the piece that is leaving. It has one file, and a label.
  std::shared_ptr<const ReelFiles> leaving;
};

// Finds the named reel and those that follow it. `names` is one file, the files of its tracks,
// their folder, or the first of them. Throws Error.
std::vector<ReelFiles> find_reels(std::span<const std::string> names);

// Where a reel's leaving piece is, or else in a later name of that series: take-2.leaving.wav.
std::filesystem::path leaving_path(std::filesystem::path reel);

// The next name in the series take.wav, take-2.wav, take-3.wav.
std::filesystem::path next_numbered_path(const std::filesystem::path& path);

// The first name in that series, from this one on, that does not exist.
std::filesystem::path first_unused_path(std::filesystem::path path);

}  // namespace animac
