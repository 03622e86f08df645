#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "core/base/diagnostic.hpp"
#include "load/resources/byte_stream.hpp"

namespace animac {

inline constexpr std::size_t max_text_bytes = std::size_t{8} << 20U;

// A file's bytes. Throws Error if it cannot be read or is longer than `max_text_bytes`.
std::string read_text_bytes(const ByteStream& file);

// Decodes text to UTF-8 with no byte order mark and LF line ends. Throws Error, naming `file`, if
// it is binary or its encoding cannot be detected.
std::string decode_text(std::string_view bytes, const std::string& file);

// The line and column of a byte offset in decoded text.
SourceLocation place_in(std::string_view text, std::size_t offset, const std::string& file);

}  // namespace animac
