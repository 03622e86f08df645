#pragma once

#include <cstddef>
#include <string_view>

namespace animac {

struct Utf8Character {
  static constexpr char32_t malformed = 0xffffffff;  // one byte that starts no character

  char32_t code;
  std::string_view bytes;
};

// Removes the first character of `text`, which is not empty.
Utf8Character take_character(std::string_view& text) noexcept;

// The start of `text`, up to `count` characters long.
std::string_view first_characters(std::string_view text, std::size_t count) noexcept;

std::size_t count_characters(std::string_view text) noexcept;

}  // namespace animac
