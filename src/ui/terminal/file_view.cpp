#include "ui/terminal/file_view.hpp"

#include <fmt/format.h>

#include <chrono>
#include <thread>

#include "core/base/clock_text.hpp"
#include "platform/stop_signals.hpp"
#include "ui/terminal/scope_pane.hpp"

namespace animac {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int max_file_dots = 1024;

// False to quit.
bool press(ViewPlayer& player, int pressed) {
  // clang-format off
  switch (pressed) {
    case ' ':        player.toggle_pause(); break;
    case key::left:  player.skip(-1); break;
    case key::right: player.skip(1); break;
    case key::down:  player.skip(-10); break;
    case key::up:    player.skip(10); break;
    case 'q': case 'Q': case key::escape: return false;
    default: break;
  }
  // clang-format on
  return true;
}

void draw_picture(Terminal& terminal, ViewPlayer& player, int rows) {
  const int dots = std::min(square_dots(terminal.columns(), rows), max_file_dots);
  if (dots < min_picture_size) return;
  player.resize(dots);
  const BraillePicture picture = to_braille(player.screen());
  const int row = (rows - picture.rows) / 2;
  const int column = (terminal.columns() - picture.columns) / 2;
  terminal.mark_corners(row, column, picture.rows, picture.columns);
  terminal.draw(row, column, picture);
}

void draw(Terminal& terminal, ViewPlayer& player, const std::string& title) {
  const ViewSource& source = player.source();
  int row = terminal.rows() - 1;
  terminal.clear_frame();

  const std::string time =
      player.repeats() ? "looping"
                       : tenths_text(player.position_s()) + " / " + tenths_text(source.length_s());
  int column = terminal.write(row, 0, title, Emphasis::accent, terminal.columns() / 4) + 2;
  column =
      terminal.write(row, column, time, player.paused() ? Emphasis::chosen : Emphasis::plain) + 2;
  terminal.write(row, column, "q quit  space pause  arrows skip", Emphasis::faint);
  if (!source.note().empty()) terminal.write(--row, 0, source.note(), Emphasis::faint);

  draw_picture(terminal, player, row);
  terminal.show();
}

}  // namespace

void show_file(Terminal& terminal, ViewPlayer& player, const std::string& title) {
  for (Clock::time_point last = Clock::now(); !player.ended() && !stop_requested();) {
    while (const std::optional<int> pressed = terminal.read_key()) {
      if (!press(player, *pressed)) return;
    }
    const Clock::time_point now = Clock::now();
    player.advance(std::chrono::duration<double>(now - last).count());
    last = now;
    draw(terminal, player, title);
    std::this_thread::sleep_until(now + picture_period);
  }
}

}  // namespace animac
