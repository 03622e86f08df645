#pragma once

#include <cstdint>
#include <filesystem>
#include <utility>
#include <vector>

namespace animac {

// Notices when files are saved, by looking at them. That is the same on every system, and survives
// the editors that save by renaming.
class FileWatcher {
 public:
  // Those that it already watches keep their last look, so no save is missed.
  void watch(const std::vector<std::filesystem::path>& paths);

  // True once, when something has changed and then stayed so from one call to the next: a file
  // that is half written is left alone.
  bool was_saved();

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
  static Stamp stamp_of(const std::filesystem::path& path);

  std::vector<std::pair<std::filesystem::path, Stamp>> files_;
  bool changing_ = false;
};

}  // namespace animac
