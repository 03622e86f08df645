#include "core/base/utf16.hpp"

#include <array>
#include <bit>

namespace animac {
namespace {

void append_utf8(std::string& text, char32_t code) {
  const int tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr std::array<char32_t, 4> lead{0x00, 0xc0, 0xe0, 0xf0};
  text += static_cast<char>(lead.at(tail) | code >> (6 * tail));
  for (int i = tail - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3f));
}

// Detected from the byte order mark, or else from two ASCII characters at the start.
std::optional<std::endian> utf16_order(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe")) return std::endian::little;
  if (bytes.starts_with("\xfe\xff")) return std::endian::big;
  if (bytes.size() < 4) return std::nullopt;
  const auto plain = [&](std::size_t at) {
    return bytes[at] >= '\t' && bytes[at] <= '~' && bytes[at ^ 1U] == 0;
  };
  if (plain(0) && plain(2)) return std::endian::little;
  if (plain(1) && plain(3)) return std::endian::big;
  return std::nullopt;
}

}  // namespace

std::optional<std::string> from_utf16(std::string_view bytes) {
  const std::optional<std::endian> order = utf16_order(bytes);
  if (!order) return std::nullopt;
  const bool big_endian = *order == std::endian::big;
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

}  // namespace animac
