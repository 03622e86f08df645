#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>

// The standard library's functions for files, as POSIX has them. Windows's own take names in a code
// page, and lock what they open.
namespace animac {

// As fopen, in binary mode. The file can be renamed, replaced or removed while it is open.
std::FILE* open_stream(const std::filesystem::path& path, const char* mode);

// As tmpfile.
std::FILE* open_temporary_stream();

// To an offset from the start. Returns false, and sets errno, if it fails.
bool seek_stream(std::FILE* stream, std::int64_t offset);

// As rename: any file at `to` is replaced in one step.
void rename_over(const std::filesystem::path& from, const std::filesystem::path& to,
                 std::error_code& failure);

// As last_write_time, to a fraction of a second.
std::filesystem::file_time_type modification_time(const std::filesystem::path& path,
                                                  std::error_code& failure);

}  // namespace animac
