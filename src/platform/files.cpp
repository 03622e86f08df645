#include "platform/files.hpp"

namespace animac {

std::FILE* open_stream(const std::filesystem::path& path, const char* mode) {
  return std::fopen(path.c_str(), mode);
}

std::FILE* open_temporary_stream() { return std::tmpfile(); }

bool seek_stream(std::FILE* stream, std::int64_t offset) {
  return fseeko(stream, offset, SEEK_SET) == 0;
}

void rename_over(const std::filesystem::path& from, const std::filesystem::path& to,
                 std::error_code& failure) {
  rename(from, to, failure);
}

std::filesystem::file_time_type modification_time(const std::filesystem::path& path,
                                                  std::error_code& failure) {
  return last_write_time(path, failure);
}

}  // namespace animac
