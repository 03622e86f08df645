#include "ui/terminal/show_line.hpp"

#include "core/base/clock_text.hpp"

#include <fmt/format.h>

namespace animac {

std::string show_line(const ProgramStatus& show, const PieceStatus& piece) {
  constexpr int bar_width = 12;
  constexpr std::array waits{"at the end", "on the bar", "on the fader"};
  if (!show.length_s && !piece.is_arriving && !show.cued) return "";
  std::string line = fmt::format("{} {}", show.name, minutes_text(piece.time_s));
  if (show.length_s) line += " of " + minutes_text(std::ceil(*show.length_s));
  if (piece.is_arriving) {
    const auto done = static_cast<std::size_t>(std::lround(piece.progress * bar_width));
    line += fmt::format("  {} [{:-<{}}] {:.0f}%",
                        transition_words.at(static_cast<std::size_t>(piece.transition)),
                        std::string(done, '#'), bar_width, 100 * piece.progress);
  }
  if (show.cued) {
    line += fmt::format("  next {} {}", show.names.at(*show.cued),
                        waits.at(static_cast<std::size_t>(show.cue_wait)));
  }
  return line;
}

}  // namespace animac
