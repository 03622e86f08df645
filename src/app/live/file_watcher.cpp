#include "app/live/file_watcher.hpp"

#include <algorithm>

#include "platform/files.hpp"

namespace animac {

FileWatcher::Stamp FileWatcher::stamp_of(const std::filesystem::path& path) {
  std::error_code absent;
  return {modification_time(path, absent), file_size(path, absent)};
}

void FileWatcher::watch(const std::vector<std::filesystem::path>& paths) {
  const auto before = std::exchange(files_, {});
  for (const std::filesystem::path& path : paths) {
    const auto known =
        std::ranges::find_if(before, [&](const auto& file) { return file.first == path; });
    files_.emplace_back(path, known != before.end() ? known->second : stamp_of(path));
  }
}

bool FileWatcher::was_saved() {
  bool changed = false;
  for (auto& [path, stamp] : files_) {
    const Stamp now = stamp_of(path);
    changed |= std::exchange(stamp, now) != now;
  }
  return std::exchange(changing_, changed) && !changed;
}

}  // namespace animac
