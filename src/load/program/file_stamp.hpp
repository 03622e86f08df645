#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace animac {

// Identifies one version of one file.
struct FileStamp {
  // Notes it as an input, since all artwork passes here, even what ffmpeg reads.
  // All that is not a plain file has no size or time, since a pipe's change as it is used.
  explicit FileStamp(const std::filesystem::path& file);

  std::string path;  // with links resolved
  std::uintmax_t bytes = 0;
  std::int64_t saved = 0;

  auto operator<=>(const FileStamp&) const = default;
};

// Hashes a regular file's contents or, above 2 MB, its two ends and its size.
std::uint32_t hash_of_file(const FileStamp& file);

}  // namespace animac
