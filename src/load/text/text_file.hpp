#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "core/base/diagnostic.hpp"

namespace animac {

inline constexpr std::size_t max_text_bytes = std::size_t{8} << 20U;

// A file's bytes. Throws Error if it cannot be read or is longer than `max_text_bytes`.
std::string read_text_bytes(const std::filesystem::path& path);

// Text as editors save it, made plain: UTF-8, no byte order mark, lines that end in \n. Throws
// Error, naming `file`, if it is binary or in an encoding that cannot be told.
std::string decode_text(std::string_view bytes, const std::string& file);

// The line and column of a byte of plain text.
SourceLocation place_in(std::string_view text, std::size_t offset, const std::string& file);

}  // namespace animac
