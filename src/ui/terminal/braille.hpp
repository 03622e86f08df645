#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace animac {

// One character of a picture: two dots across and four down, all of one brightness.
struct BrailleCell {
  static constexpr int width = 2;
  static constexpr int height = 4;

  std::uint8_t dots = 0;        // numbered as Unicode does
  float brightness = 0;         // 0 to 1
  bool marked = false;          // shown in another colour
  std::array<float, 3> tint{};  // red, green and blue in proportion; none for a tube's green

  wchar_t glyph() const noexcept { return static_cast<wchar_t>(dots == 0 ? L' ' : 0x2800 + dots); }
  char ascii() const noexcept;  // the nearest shape, for terminals without braille
};

struct BraillePicture {
  int columns = 0;
  int rows = 0;
  std::vector<BrailleCell> cells;  // row by row from the top
};

// `brightness` has a value from 0 to 1 for each dot, row by row from the top. A character is about
// twice as tall as it is wide, so the dots are square.
BraillePicture to_braille(std::span<const float> brightness, int width_dots, int height_dots);

// The side, in dots, of the largest square that fits in so many characters.
int square_dots(int columns, int rows) noexcept;

}  // namespace animac
