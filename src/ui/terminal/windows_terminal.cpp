#include <algorithm>
#include <array>
#include <vector>

#include "core/base/text.hpp"
#include "core/base/utf8.hpp"
#include "platform/console.hpp"
#include "platform/windows/console_screen.hpp"
#include "ui/terminal/terminal.hpp"

namespace animac {
namespace {

constexpr unsigned grey = ConsoleScreen::red | ConsoleScreen::green | ConsoleScreen::blue;
constexpr unsigned amber = ConsoleScreen::red | ConsoleScreen::green;

unsigned colour_of(Emphasis emphasis) {
  constexpr std::array colours{
      grey, ConsoleScreen::bright, ConsoleScreen::green | ConsoleScreen::bright,
      amber << ConsoleScreen::background, ConsoleScreen::red | ConsoleScreen::bright};
  return colours[static_cast<std::size_t>(emphasis)];
}

unsigned colour_of(const BrailleCell& cell) {
  if (cell.marked) return amber | ConsoleScreen::bright;
  const float half = std::ranges::max(cell.tint) / 2;
  const unsigned hue = half == 0 ? ConsoleScreen::green
                                 : (cell.tint[0] > half ? ConsoleScreen::red : 0) |
                                       (cell.tint[1] > half ? ConsoleScreen::green : 0) |
                                       (cell.tint[2] > half ? ConsoleScreen::blue : 0);
  return cell.brightness > 0.7F ? hue | ConsoleScreen::bright : hue;
}

int translate(ConsoleScreen::Press press) {
  using Kind = ConsoleScreen::Press::Kind;
  // clang-format off
  switch (press.kind) {
    case Kind::function: return key::f1 + press.number;
    case Kind::up: return key::up;
    case Kind::down: return key::down;
    case Kind::left: return key::left;
    case Kind::right: return key::right;
    case Kind::page_up: return key::page_up;
    case Kind::page_down: return key::page_down;
    case Kind::back_tab: return key::back_tab;
    case Kind::character: break;
  }
  // clang-format on
  if (press.number == '\r') return key::enter;
  if (press.number == '\b' || press.number == 127) return key::backspace;
  return press.number < 128 ? press.number : 0;
}

}  // namespace

struct Terminal::State {
  void put(int row, int column, wchar_t character, unsigned colour) {
    if (row >= 0 && row < rows && column >= 0 && column < columns)
      cells[static_cast<std::size_t>(row) * columns + column] = {character, colour};
  }

  std::unique_ptr<ConsoleScreen> screen;
  bool has_braille = adopt_user_charset();
  int rows = 0, columns = 0;  // of the frame
  std::vector<ConsoleScreen::Cell> cells;
};

std::unique_ptr<Terminal> Terminal::open() {
  std::unique_ptr<ConsoleScreen> screen = ConsoleScreen::open();
  if (!screen) return nullptr;
  return std::unique_ptr<Terminal>(new Terminal(std::make_unique<State>(State{std::move(screen)})));
}

Terminal::Terminal(std::unique_ptr<State> state) : state_(std::move(state)) {}
Terminal::~Terminal() = default;

int Terminal::rows() const noexcept { return state_->screen->rows(); }
int Terminal::columns() const noexcept { return state_->screen->columns(); }

std::optional<int> Terminal::read_key() {
  if (is_terminal_abandoned()) return std::nullopt;
  while (const std::optional<ConsoleScreen::Press> press = state_->screen->read_key()) {
    if (const int code = translate(*press)) return code;
  }
  return std::nullopt;
}

void Terminal::clear_frame() {
  state_->rows = rows();
  state_->columns = columns();
  state_->cells.assign(static_cast<std::size_t>(rows()) * columns(), {L' ', grey});
}

void Terminal::show() {
  if (!is_terminal_abandoned()) state_->screen->show(state_->cells, state_->columns);
}

int Terminal::write(int row, int column, std::string_view text, Emphasis emphasis, int width) {
  const int end = std::min(columns(), column + width);
  const std::string safe = printable(text);
  for (std::string_view rest = safe; !rest.empty();) {
    const char32_t code = take_character(rest).code;
    const wchar_t character = code > 0xffff ? L'?' : static_cast<wchar_t>(code);  // a cell's limit
    const int size = character_width(character);
    if (column + size > end) break;
    if (size > 0) state_->put(row, column, character, colour_of(emphasis));
    column += size;
  }
  return column;
}

void Terminal::draw(int row, int column, const BraillePicture& picture) {
  for (int i = 0; const BrailleCell& cell : picture.cells) {
    if (cell.dots != 0) {
      state_->put(row + i / picture.columns, column + i % picture.columns,
                  state_->has_braille ? cell.glyph() : static_cast<wchar_t>(cell.ascii()),
                  colour_of(cell));
    }
    ++i;
  }
}

void Terminal::mark_corners(int row, int column, int height, int width) {
  constexpr std::wstring_view marks = L"\u250c\u2510\u2514\u2518";
  for (int i = 0; i < 4; ++i) {
    state_->put(row + i / 2 * (height - 1), column + i % 2 * (width - 1), marks[i],
                colour_of(Emphasis::faint));
  }
}

}  // namespace animac
