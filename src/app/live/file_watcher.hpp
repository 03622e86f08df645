#pragma once

#include <cstdint>
#include <filesystem>
#include <utility>
#include <vector>

namespace animac {

// Detects saved files by polling. That works the same on every system, and with editors that save
// by renaming.
class FileWatcher {
 public:
  // Files that are already watched keep their last stamp, so no save is missed.
  void watch(const std::vector<std::filesystem::path>& paths);

  // True once, when a file has changed and then stayed the same from one call to the next, so that
  // a half-written file is not read.
  bool was_saved();

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
  static Stamp stamp_of(const std::filesystem::path& path);

  std::vector<std::pair<std::filesystem::path, Stamp>> files_;
  bool changing_ = false;
};

}  // namespace animac
