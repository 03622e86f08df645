#include "ui/terminal/braille.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace animac {
namespace {

constexpr int dots_in_cell = BrailleCell::width * BrailleCell::height;
using Dots = std::array<float, dots_in_cell>;

// Row by row. The bottom pair were a late addition to braille, and so have the top bits.
constexpr std::array<std::uint8_t, dots_in_cell> dot_bits{0x01, 0x08, 0x02, 0x10,
                                                          0x04, 0x20, 0x40, 0x80};
constexpr float faintest = 0.1F;
// A dot is on or off. Leaving out those far dimmer than their neighbours keeps lines thin, and
// lets the grain of a skin show.
constexpr float min_share_of_peak = 0.6F;

// Skin is hatched more finely than the dots, and would be a solid blot. So in a nearly full cell
// each dot has its own threshold: rims stay solid, and the faces between are stippled.
constexpr int area_dots = 7;
constexpr Dots stipple{0, 0.72F, 0.76F, 0.58F, 0.4F, 0.74F, 0.78F, 0.63F};

BrailleCell to_cell(const Dots& dots) {
  const float least = std::max(faintest, min_share_of_peak * std::ranges::max(dots));
  const auto is_lit = [&](float dot) { return dot >= least; };
  const bool is_area = std::ranges::count_if(dots, is_lit) >= area_dots;
  BrailleCell cell;
  float sum = 0;
  for (std::size_t i = 0; i < dots.size(); ++i) {
    if (!is_lit(dots[i]) || (is_area && dots[i] < stipple[i])) continue;
    cell.dots |= dot_bits[i];
    sum += dots[i];
  }
  if (cell.dots != 0) {
    cell.brightness = std::min(sum / static_cast<float>(std::popcount(cell.dots)), 1.0F);
  }
  return cell;
}

}  // namespace

char BrailleCell::ascii() const noexcept {
  const int count = std::popcount(dots);
  if (count == 0) return ' ';
  if (count >= 7) return '#';
  if (count >= 5) return '*';
  if ((dots & 0x1bU) == 0) return '.';
  if ((dots & 0xe4U) == 0) return '\'';
  return count <= 2 ? '-' : ':';
}

BraillePicture to_braille(std::span<const float> brightness, int width_dots, int height_dots) {
  BraillePicture picture{.columns = (width_dots + BrailleCell::width - 1) / BrailleCell::width,
                         .rows = (height_dots + BrailleCell::height - 1) / BrailleCell::height};
  for (int row = 0; row < picture.rows; ++row) {
    for (int column = 0; column < picture.columns; ++column) {
      Dots dots{};
      for (int i = 0; i < dots_in_cell; ++i) {
        const int x = column * BrailleCell::width + i % BrailleCell::width;
        const int y = row * BrailleCell::height + i / BrailleCell::width;
        if (x < width_dots && y < height_dots) dots[i] = brightness[y * width_dots + x];
      }
      picture.cells.push_back(to_cell(dots));
    }
  }
  return picture;
}

int square_dots(int columns, int rows) noexcept {
  return std::max(0, std::min(columns * BrailleCell::width, rows * BrailleCell::height));
}

}  // namespace animac
