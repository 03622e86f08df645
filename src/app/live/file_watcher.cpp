#include "app/live/file_watcher.hpp"

#include <algorithm>

namespace animac {

FileWatch::Look FileWatch::look_at(const std::filesystem::path& path) {
  std::error_code absent;
  return {last_write_time(path, absent), file_size(path, absent)};
}

void FileWatch::watch(const std::vector<std::filesystem::path>& paths) {
  const auto before = std::exchange(files_, {});
  for (const std::filesystem::path& path : paths) {
    const auto known =
        std::ranges::find_if(before, [&](const auto& file) { return file.first == path; });
    files_.emplace_back(path, known != before.end() ? known->second : look_at(path));
  }
}

bool FileWatch::was_saved() {
  bool changed = false;
  for (auto& [path, look] : files_) {
    const Look now = look_at(path);
    changed |= std::exchange(look, now) != now;
  }
  return std::exchange(changing_, changed) && !changed;
}

}  // namespace animac
