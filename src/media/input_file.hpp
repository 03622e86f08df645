#pragma once

#include <filesystem>

#include "load/resources/byte_stream.hpp"
#include "load/text/text_file.hpp"
#include "load/text/toml/file.hpp"

namespace animac {

// These tell `note_input` of the file, and throw Error.
ByteStream open_file(const std::filesystem::path& path, std::uintmax_t offset = 0);
ByteStream open_file_or_standard_input(const std::string& path);  // which is named "-"

inline std::string read_text_bytes(const std::filesystem::path& path) {
  return read_text_bytes(open_file(path));
}

inline TomlFile read_toml(const std::filesystem::path& path) {
  return {read_text_bytes(path), path.string()};
}

}  // namespace animac
