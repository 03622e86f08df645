#include "formats/text_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <optional>

#include "base/diagnostic.hpp"
#include "base/text.hpp"

namespace animac {
namespace {

using namespace std::string_view_literals;

void append_utf8(std::string& text, char32_t code) {
  const int tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr std::array<char32_t, 4> lead{0x00, 0xc0, 0xe0, 0xf0};
  text += static_cast<char>(lead.at(tail) | code >> (6 * tail));
  for (int i = tail - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3f));
}

// Told by its mark or, failing that, by two plain characters at the start.
std::optional<std::endian> utf16_order(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe"sv)) return std::endian::little;
  if (bytes.starts_with("\xfe\xff"sv)) return std::endian::big;
  if (bytes.size() < 4) return std::nullopt;
  const auto plain = [&](std::size_t at) {
    return bytes[at] >= '\t' && bytes[at] <= '~' && bytes[at ^ 1U] == 0;
  };
  if (plain(0) && plain(2)) return std::endian::little;
  if (plain(1) && plain(3)) return std::endian::big;
  return std::nullopt;
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) -> char32_t {
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? first << 8U | second : second << 8U | first;
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if ((code & 0xfc00) == 0xd800 && at + 3 < bytes.size() && (unit(at + 2) & 0xfc00) == 0xdc00) {
      at += 2;
      code = 0x10000 + ((code & 0x3ff) << 10U) + (unit(at) & 0x3ff);
    }
    append_utf8(text, code);
  }
  return text;
}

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

std::string with_plain_line_ends(std::string_view text) {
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

std::string read_text_bytes(const std::filesystem::path& path) {
  const Place place{path.string()};
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    throw Error(place, "this is a folder", "name a file inside it");
  }
  const auto unreadable = [&] {
    const std::string cause = lower_case(std::generic_category().message(errno));
    return Error(place, fmt::format("cannot read it ({})", cause), "check its name and folder");
  };
  const auto close = [](std::FILE* stream) { std::fclose(stream); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(place.file.c_str(), "rb"));
  if (!file) throw unreadable();

  // The size is not asked for first, because a pipe has none.
  std::string bytes;
  std::array<char, 16384> block{};
  while (std::feof(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (std::ferror(file.get()) != 0) throw unreadable();
    if (bytes.size() > max_text_bytes) {
      throw Error(place, fmt::format("the file is over the limit of {} MB", max_text_bytes >> 20U),
                  "check that it is the one you meant");
    }
  }
  return bytes;
}

std::string plain_text(std::string_view bytes, const std::string& file) {
  std::string decoded;
  if (const auto order = utf16_order(bytes)) {
    decoded = from_utf16(bytes, *order == std::endian::big);
    bytes = decoded;
  }
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  while (bytes.starts_with(byte_order_mark)) bytes.remove_prefix(byte_order_mark.size());
  if (bytes.ends_with('\x1a')) bytes.remove_suffix(1);  // DOS's end of file

  if (bytes.find('\0') != std::string_view::npos) {
    throw Error({file, 1, 1}, "this is binary data and not text",
                "check that it is the file you meant, saved as UTF-8");
  }
  std::string text = with_plain_line_ends(bytes);
  if (const std::size_t valid = valid_utf8_bytes(text); valid < text.size()) {
    throw Error(place_in(text, valid, file), "this character is not in UTF-8",
                "save the file as UTF-8 text");
  }
  return text;
}

Place place_in(std::string_view text, std::size_t offset, const std::string& file) {
  Place place{file, 1, 1};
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
