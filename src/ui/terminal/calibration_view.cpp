#include "ui/terminal/calibration_view.hpp"

#include <fmt/format.h>

#include <thread>

#include "app/live/input/keyboard.hpp"
#include "ui/terminal/scope_pane.hpp"

namespace animac {
namespace {

constexpr int narrow_page = 36;  // columns, beside a picture
constexpr int wide_page = 76;

struct Line {
  std::string text;
  Emphasis emphasis = Emphasis::plain;
  std::string keys;  // stand before the text
};

// Breaks at spaces, or inside a word that is longer than a line. A blank line follows.
void add_paragraph(std::vector<Line>& lines, std::string_view text, Emphasis emphasis,
                   std::size_t width) {
  if (text.empty()) return;
  while (text.size() > width) {
    const std::size_t space = text.rfind(' ', width);
    const bool has_space = space != std::string_view::npos;
    lines.push_back({std::string(text.substr(0, has_space ? space : width)), emphasis});
    text.remove_prefix(has_space ? space + 1 : width);
  }
  lines.push_back({std::string(text), emphasis});
  lines.emplace_back();
}

std::vector<Line> lay_out(const CalibrationPage& page, std::size_t width, int rows) {
  std::vector<Line> lines;
  add_paragraph(lines, page.title, Emphasis::accent, width);
  add_paragraph(lines, page.notice, Emphasis::alarm, width);
  for (const std::string& text : page.paragraphs)
    add_paragraph(lines, text, Emphasis::plain, width);

  // A long list scrolls, to leave room for the keys.
  const auto count = std::ssize(page.choices);
  const auto room = rows - std::ssize(lines) - std::ssize(page.keys) - 1;
  const auto shown = std::min(count, std::max<std::ptrdiff_t>(room, 3));
  const auto chosen = static_cast<std::ptrdiff_t>(page.chosen);
  const auto first = std::clamp<std::ptrdiff_t>(chosen - shown / 2, 0, count - shown);
  for (auto i = first; i < first + shown; ++i) {
    lines.push_back({fmt::format("{} {} ", i == chosen ? '>' : ' ', page.choices.begin()[i]),
                     i == chosen ? Emphasis::chosen : Emphasis::plain});
  }
  if (count > 0) lines.emplace_back();

  for (const auto& [keys, effect] : page.keys) lines.push_back({effect, Emphasis::plain, keys});
  if (std::ssize(lines) > rows) std::erase_if(lines, [](const Line& l) { return l.text.empty(); });
  return lines;
}

void draw_page(Terminal& terminal, const CalibrationPage& page, const TextBox& box) {
  constexpr int keys_width = 12;
  const auto width = static_cast<std::size_t>(std::max(box.width, 1));
  for (int row = box.row; const Line& line : lay_out(page, width, box.height)) {
    const int indent = line.keys.empty() ? 0 : keys_width;
    terminal.write(row, box.column, line.keys, Emphasis::accent);
    terminal.write(row++, box.column + indent, line.text, line.emphasis, box.width - indent);
  }
}

void draw(Terminal& terminal, const Calibration& calibration, std::optional<ScopePane>& scope) {
  const int rows = terminal.rows();
  const int columns = terminal.columns();
  terminal.clear_frame();
  int left = 1;
  if (scope) {
    const int width = std::clamp(columns - narrow_page - 2, 0, 2 * std::max(rows - 1, 0));
    scope->draw(terminal, {0, 0, rows - 1, width});
    terminal.write(rows - 1, 1,
                   calibration.picture_is_ideal() ? "what the scope should show" : "virtual scope",
                   Emphasis::faint, width);
    left = width + 2;
  }
  draw_page(terminal, calibration.page(), {1, left, rows - 1, std::min(columns - left, wide_page)});
  terminal.show();
}

}  // namespace

void show_calibration(Terminal& terminal, Calibration& calibration) {
  std::optional<ScopePane> scope;
  while (calibration.running()) {
    const auto next = std::chrono::steady_clock::now() + picture_period;
    while (const std::optional<int> pressed = terminal.read_key()) {
      if (const std::optional<CalibrationKey> press = calibration_key(*pressed))
        calibration.press(*press);
      if (!calibration.running()) return;
      if (!calibration.has_picture()) scope.reset();  // the next may have other channels
    }
    if (calibration.has_picture() && !scope) scope.emplace(calibration.picture_setup());
    if (scope) scope->feed(calibration.take_samples());
    draw(terminal, calibration, scope);
    std::this_thread::sleep_until(next);
  }
}

}  // namespace animac
