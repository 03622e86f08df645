#include "ui/terminal/tape_line.hpp"

#include <fmt/format.h>

#include "core/base/clock_text.hpp"

namespace animac {

void draw_tape_line(Terminal& terminal, int row, const Frame& frame) {
  const TapeStatus& tape = frame.tape;
  int column = 0;
  const auto add = [&](std::string_view text, Emphasis emphasis) {
    column = terminal.write(row, column, text, emphasis) + 2;
  };
  if (tape.from_input) {
    add("tape on the inputs", Emphasis::accent);
  } else if (tape.beats_left > 0) {
    add(fmt::format("count {}", tape.beats_left), Emphasis::alarm);
  } else {
    add(!tape.rolling ? "paused " : tape.speed < 0 ? "reverse" : "playing", Emphasis::accent);
  }
  if (!tape.from_input)
    add(tape_time_text(tape.time_s) + " of " + tape_time_text(tape.end_s), Emphasis::plain);
  if (std::abs(tape.speed) != 1)
    add(fmt::format("x{:.2g}", std::abs(tape.speed)), Emphasis::chosen);
  if (tape.looping) add("loop", Emphasis::chosen);
  if (tape.touch) add("touch", Emphasis::alarm);
  if (const auto armed = std::ranges::count(frame.armed, 1); armed > 0)
    add(fmt::format("{} armed", armed), Emphasis::alarm);

  const int width = terminal.columns() - column - 1;
  if (tape.from_input || width < 8) return;
  const auto place = [&](double time_s) {
    const double share = (time_s - tape.begin_s) / (tape.end_s - tape.begin_s);
    return static_cast<int>(std::clamp(share * width, 0.0, width - 1.0));
  };
  terminal.write(row, column, std::string(width, '-'), Emphasis::faint);
  if (const int from = place(tape.loop_from_s); tape.looping)
    terminal.write(row, column + from, std::string(place(tape.loop_to_s) - from + 1, '='),
                   Emphasis::plain);
  terminal.write(row, column + place(tape.time_s), "|",
                 frame.recording ? Emphasis::alarm : Emphasis::chosen);
}

}  // namespace animac
