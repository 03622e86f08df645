#include "load/text/percent_encoding.hpp"

#include <fmt/format.h>

#include <charconv>

namespace animac {

std::string percent_encoded(std::string_view bytes) {
  std::string text;
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_plain = byte >= ' ' && byte <= '~' && c != '%' && c != '"' && c != '\\';
    text += is_plain ? std::string(1, c) : fmt::format("%{:02x}", byte);
  }
  return text;
}

std::string percent_decoded(std::string_view text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned code = 0;
    const char* digits = text.data() + i + 1;
    const bool is_escape = text[i] == '%' && i + 2 < text.size() &&
                           std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    bytes += is_escape ? static_cast<char>(code) : text[i];
    if (is_escape) i += 2;
  }
  return bytes;
}

}  // namespace animac
