#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "core/base/diagnostic.hpp"
#include "load/resources/byte_stream.hpp"
#include "load/text/text_decoder.hpp"

namespace animac {

inline constexpr std::size_t max_text_bytes = std::size_t{8} << 20U;

// A file's bytes. Throws Error if it cannot be read or is longer than `max_text_bytes`.
std::string read_text_bytes(const ByteStream& file);

}  // namespace animac
