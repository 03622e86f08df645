#include "core/base/utf8.hpp"

#include <fmt/format.h>

#include <cstdint>

namespace animac {

// fmt has a validating decoder, and core can use no other library that does.
Utf8Character take_character(std::string_view& text) noexcept {
  static_assert(Utf8Character::malformed == fmt::detail::invalid_code_point);
  Utf8Character first{};
  fmt::detail::for_each_codepoint(text, [&](std::uint32_t code, fmt::string_view bytes) {
    first = {code, text.substr(0, bytes.size())};
    return false;
  });
  text.remove_prefix(first.bytes.size());
  return first;
}

std::string_view first_characters(std::string_view text, std::size_t count) noexcept {
  std::string_view rest = text;
  for (; count > 0 && !rest.empty(); --count) take_character(rest);
  return text.substr(0, text.size() - rest.size());
}

std::size_t count_characters(std::string_view text) noexcept {
  std::size_t count = 0;
  for (; !text.empty(); ++count) take_character(text);
  return count;
}

}  // namespace animac
