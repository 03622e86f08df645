#include "load/program/file_stamp.hpp"

#include <algorithm>
#include <fstream>

#include "core/base/text.hpp"
#include "media/output_guard.hpp"

namespace animac {

FileStamp::FileStamp(const std::filesystem::path& file) {
  note_input(file);
  std::error_code unknown;
  const std::filesystem::path real = canonical(file, unknown);
  path = (unknown ? file : real).string();
  if (!is_regular_file(file, unknown)) return;
  bytes = file_size(file, unknown);
  saved = static_cast<std::int64_t>(last_write_time(file, unknown).time_since_epoch().count());
}

std::uint32_t hash_of_file(const FileStamp& file) {
  constexpr std::streamsize end_bytes = 1 << 20;
  std::string text(std::min<std::uintmax_t>(file.bytes, 2 * end_bytes), '\0');
  std::ifstream stream(file.path, std::ios::binary);
  if (text.size() == file.bytes) {
    stream.read(text.data(), std::ssize(text));
    return hash_of(text);
  }
  stream.read(text.data(), end_bytes).seekg(-end_bytes, std::ios::end);
  stream.read(text.data() + end_bytes, end_bytes);
  return hash_of(text + std::to_string(file.bytes));
}

}  // namespace animac
