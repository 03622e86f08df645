#include "load/text/text_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "core/base/diagnostic.hpp"
#include "core/base/text.hpp"
#include "core/base/utf16.hpp"

namespace animac {
namespace {

// How many bytes from the start are well-formed UTF-8.
std::size_t valid_utf8_bytes(std::string_view text) {
  std::size_t at = 0;
  while (at < text.size()) {
    const auto lead = static_cast<unsigned char>(text[at]);
    const std::size_t size = lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if ((lead >= 0x80 && lead < 0xc2) || lead > 0xf4 || at + size > text.size()) break;
    const auto continues = [](char byte) { return (byte & 0xc0) == 0x80; };
    if (!std::ranges::all_of(text.substr(at + 1, size - 1), continues)) break;
    at += size;
  }
  return at;
}

std::string normalize_line_ends(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\r') {
      plain += text[i];
    } else if (!text.substr(i + 1).starts_with('\n')) {
      plain += '\n';
    }
  }
  return plain;
}

}  // namespace

std::string read_text_bytes(const ByteStream& file) {
  // Its size is no guide, because a pipe has none.
  std::string bytes;
  for (std::string block; !(block = file.take(16384)).empty();) {
    bytes += block;
    if (bytes.size() > max_text_bytes) {
      throw Error({file.name},
                  fmt::format("the file is over the limit of {} MB", max_text_bytes >> 20U),
                  "check that it is the one you meant");
    }
  }
  return bytes;
}

std::string decode_text(std::string_view bytes, const std::string& file) {
  const std::optional<std::string> decoded = from_utf16(bytes);
  if (decoded) bytes = *decoded;
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  while (bytes.starts_with(byte_order_mark)) bytes.remove_prefix(byte_order_mark.size());
  if (bytes.ends_with('\x1a')) bytes.remove_suffix(1);  // DOS's end of file

  if (bytes.find('\0') != std::string_view::npos) {
    throw Error({file, 1, 1}, "this is binary data and not text",
                "check that it is the file you meant, saved as UTF-8");
  }
  std::string text = normalize_line_ends(bytes);
  if (const std::size_t valid = valid_utf8_bytes(text); valid < text.size()) {
    throw Error(place_in(text, valid, file), "this character is not in UTF-8",
                "save the file as UTF-8 text");
  }
  return text;
}

SourceLocation place_in(std::string_view text, std::size_t offset, const std::string& file) {
  SourceLocation place{file, 1, 1};
  for (const char byte : text.substr(0, offset)) {
    if ((byte & 0xc0) != 0x80) ++place.column;
    if (byte == '\n') {
      ++place.line;
      place.column = 1;
    }
  }
  return place;
}

}  // namespace animac
