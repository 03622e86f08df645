#include "ui/terminal/scope_pane.hpp"

#include <algorithm>

namespace animac {
namespace {

constexpr double longest_feed_s = 0.1;
constexpr int max_dots = 1024;

void mark_cells(BraillePicture& picture, int dots, const ScopePane::Mark& mark) {
  const float dot = 2 / static_cast<float>(dots);  // in screen units
  for (int i = 0; BrailleCell& cell : picture.cells) {
    const int right = i % picture.columns * BrailleCell::width + BrailleCell::width / 2;
    const int down = i / picture.columns * BrailleCell::height + BrailleCell::height / 2;
    cell.marked =
        mark(static_cast<float>(right) * dot - 1, 1 - static_cast<float>(down) * dot, 2 * dot);
    ++i;
  }
}

void tint_cells(BraillePicture& picture, const Screen& screen) {
  const auto dots = static_cast<std::size_t>(screen.size());
  const auto columns = static_cast<std::size_t>(picture.columns);
  for (std::size_t i = 0; i < dots * dots; ++i) {
    BrailleCell& cell =
        picture.cells[i / dots / BrailleCell::height * columns + i % dots / BrailleCell::width];
    if (cell.dots == 0) continue;
    std::ranges::transform(cell.tint, screen.tint_at(i), cell.tint.begin(), std::plus());
  }
}

}  // namespace

BraillePicture to_braille(Screen& screen) {
  BraillePicture picture = to_braille(screen.brightness(), screen.size(), screen.size());
  if (screen.has_colour()) tint_cells(picture, screen);
  return picture;
}

ScopePane::ScopePane(const ScreenSetup& setup)
    : max_samples_(static_cast<std::size_t>(longest_feed_s * setup.rate_hz) *
                   setup.channel_map.channels),
      screen_(setup, min_picture_size, live_afterglow_s) {}

void ScopePane::feed(std::span<const float> samples) {
  screen_.feed(samples.last(std::min(samples.size(), max_samples_)));
}

void ScopePane::draw(Terminal& terminal, const TextBox& box, const Mark& mark) {
  const int dots = std::min(square_dots(box.width, box.height), max_dots);
  if (dots < min_picture_size) {
    terminal.write(box.row, box.column, "too small to draw", Emphasis::faint, box.width);
    return;
  }
  if (dots != screen_.size()) screen_.resize(dots);

  BraillePicture picture = to_braille(screen_);
  if (mark) mark_cells(picture, dots, mark);
  const int row = box.row + (box.height - picture.rows) / 2;
  const int column = box.column + (box.width - picture.columns) / 2;
  terminal.mark_corners(row, column, picture.rows, picture.columns);
  terminal.draw(row, column, picture);
}

}  // namespace animac
