#include "terminal/scope_pane.hpp"

#include <algorithm>

namespace animac {
namespace {

constexpr double longest_feed_s = 0.1;
constexpr int most_dots = 1024;

}  // namespace

ScopePane::ScopePane(const ScreenSetup& setup)
    : most_samples_(static_cast<std::size_t>(longest_feed_s * setup.rate_hz) *
                    setup.cables.channels),
      screen_(setup, min_picture_size, live_afterglow_s) {}

void ScopePane::feed(std::span<const float> samples) {
  screen_.feed(samples.last(std::min(samples.size(), most_samples_)));
}

void ScopePane::draw(Terminal& terminal, const Box& box) {
  const int dots = std::min(square_dots(box.width, box.height), most_dots);
  if (dots < min_picture_size) {
    terminal.write(box.row, box.column, "too small to draw", Ink::faint, box.width);
    return;
  }
  if (dots != screen_.size()) screen_.resize(dots);

  const BraillePicture picture = to_braille(screen_.brightness(), dots, dots);
  const int row = box.row + (box.height - picture.rows) / 2;
  const int column = box.column + (box.width - picture.columns) / 2;
  terminal.mark_corners(row, column, picture.rows, picture.columns);
  terminal.draw(row, column, picture);
}

}  // namespace animac
