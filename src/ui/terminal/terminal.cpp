#include "ui/terminal/terminal.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <string>

#include "core/base/text.hpp"
#include "core/base/utf8.hpp"
#include "platform/console.hpp"

#define NCURSES_NOMACROS  // or macros hide `erase`, `move` and `clear`
#define NCURSES_WIDECHAR 1
#include <curses.h>

namespace animac {
namespace {

struct Pen {
  attr_t attributes = A_NORMAL;
  short pair = 0;
};

// The pens that this terminal has for phosphor and for text.
class Palette {
 public:
  Palette() : colours_(has_colors() && start_color() == OK ? COLORS : 0) {
    // Direct-colour terminals have more, but number them differently.
    if (colours_ == 256) {
      // Brightness only reads as such against black, whatever the user's theme.
      background_ = 16;
      assume_default_colors(252, background_);
      // The greens and ambers of the xterm cube, and then toward white, as a tube saturates.
      for (const int green : {22, 28, 28, 34, 40, 46, 83, 120, 157, 194})
        glow_.push_back(pen(green));
      for (const int amber : {130, 172, 214, 221}) marked_.push_back(pen(amber));
      emphases_ = {Pen{}, pen(244), pen(83, A_BOLD), pen(214, A_REVERSE), pen(203, A_BOLD)};
      return;
    }
    for (const attr_t weight : {A_DIM, A_NORMAL, A_BOLD}) glow_.push_back(pen(COLOR_GREEN, weight));
    marked_ = {pen(COLOR_YELLOW, A_BOLD)};
    emphases_ = {Pen{}, Pen{A_DIM}, pen(COLOR_GREEN, A_BOLD), pen(COLOR_YELLOW, A_REVERSE),
                 pen(COLOR_RED, A_BOLD)};
  }

  Pen emphasis(Emphasis emphasis) const { return emphases_[static_cast<std::size_t>(emphasis)]; }
  Pen glow(const BrailleCell& cell) {
    if (colours_ == 256 && !cell.marked && std::ranges::max(cell.tint) > 0) return tinted(cell);
    const std::vector<Pen>& pens = cell.marked ? marked_ : glow_;
    // Squared, since most of a picture lies in the upper half and the pens are few.
    const float share = cell.brightness * cell.brightness;
    const auto step = static_cast<std::size_t>(share * static_cast<float>(pens.size()));
    return pens[std::min(step, pens.size() - 1)];
  }

 private:
  // The nearest in the xterm cube. Its pairs are made as they are needed.
  Pen tinted(const BrailleCell& cell) {
    const float top = std::max(6 * cell.brightness, 1.5F);
    int colour = 0;
    for (const float light : cell.tint) {
      const float share = std::pow(light / std::ranges::max(cell.tint), 0.75F);
      colour = 6 * colour + std::min(static_cast<int>(std::lround(top * share)), 5);
    }
    Pen& made = cube_[static_cast<std::size_t>(colour)];
    if (made.pair == 0) made = pen(16 + colour);
    return made;
  }

  Pen pen(int colour, attr_t attributes = A_NORMAL) {
    if (colours_ < 8) return {attributes};
    init_pair(++pairs_, static_cast<short>(colour), background_);
    return {attributes, pairs_};
  }

  int colours_;
  short background_ = COLOR_BLACK;
  short pairs_ = 0;
  std::vector<Pen> glow_;
  std::vector<Pen> marked_;
  std::array<Pen, 5> emphases_;
  std::array<Pen, 216> cube_;
};

void put(int row, int column, wchar_t character, Pen pen) {
  const std::array<wchar_t, 2> text{character, 0};
  cchar_t cell{};
  setcchar(&cell, text.data(), pen.attributes, pen.pair, nullptr);
  mvadd_wch(row, column, &cell);
}

int translate(int code) {
  if (code >= KEY_F(1) && code <= KEY_F(12)) return key::f1 + code - KEY_F(1);
  // clang-format off
  switch (code) {
    case KEY_UP: return key::up;
    case KEY_DOWN: return key::down;
    case KEY_LEFT: return key::left;
    case KEY_RIGHT: return key::right;
    case KEY_PPAGE: return key::page_up;
    case KEY_NPAGE: return key::page_down;
    case KEY_BTAB: return key::back_tab;
    case KEY_ENTER: case '\r': return key::enter;
    case KEY_BACKSPACE: case '\b': case 127: return key::backspace;
    default: return code < 128 ? code : 0;
  }
  // clang-format on
}

}  // namespace

struct Terminal::State {
  SCREEN* screen;
  bool unicode;
  Palette palette;
};

std::unique_ptr<Terminal> Terminal::open() {
  if (!has_terminal()) return nullptr;
  const bool unicode = adopt_user_charset();
  save_terminal_state();
  SCREEN* screen = newterm(nullptr, stdout, stdin);
  if (screen == nullptr) {
    discard_terminal_state();
    return nullptr;
  }

  // Not raw mode: Ctrl-C must stay a signal, which works even while the view is stuck.
  cbreak();
  noecho();
  disable_flow_control();
  def_prog_mode();
  keypad(stdscr, true);
  nodelay(stdscr, true);
  set_escdelay(50);
  curs_set(0);
  return std::unique_ptr<Terminal>(new Terminal(std::make_unique<State>(State{screen, unicode})));
}

Terminal::Terminal(std::unique_ptr<State> state) : state_(std::move(state)) {}

Terminal::~Terminal() {
  flushinp();  // or a key that is still repeating would spill into the shell
  endwin();
  delscreen(state_->screen);
  discard_terminal_state();
}

int Terminal::rows() const noexcept { return getmaxy(stdscr); }
int Terminal::columns() const noexcept { return getmaxx(stdscr); }

std::optional<int> Terminal::read_key() {
  if (is_terminal_abandoned()) return std::nullopt;  // curses paints as it reads
  for (int code = getch(); code != ERR; code = getch()) {
    if (code == '\f') clearok(curscr, true);  // Ctrl-L repaints, as everywhere
    if (const int press = translate(code)) return press;
  }
  return std::nullopt;
}

void Terminal::clear_frame() { erase(); }
void Terminal::show() {
  if (!is_terminal_abandoned()) refresh();
}

int Terminal::write(int row, int column, std::string_view text, Emphasis emphasis, int width) {
  const int end = std::min(columns(), column + width);
  const std::string safe = printable(text);
  for (std::string_view rest = safe; !rest.empty();) {
    auto character = static_cast<wchar_t>(take_character(rest).code);
    if (character > 127 && (!state_->unicode || character_width(character) < 0)) character = L'?';
    const int size = character_width(character);
    if (column + size > end) break;
    if (size > 0) put(row, column, character, state_->palette.emphasis(emphasis));
    column += size;
  }
  return column;
}

void Terminal::draw(int row, int column, const BraillePicture& picture) {
  for (int i = 0; const BrailleCell& cell : picture.cells) {
    if (cell.dots != 0) {
      put(row + i / picture.columns, column + i % picture.columns,
          state_->unicode ? cell.glyph() : static_cast<wchar_t>(cell.ascii()),
          state_->palette.glow(cell));
    }
    ++i;
  }
}

void Terminal::mark_corners(int row, int column, int height, int width) {
  const std::wstring_view marks = state_->unicode ? L"\u250c\u2510\u2514\u2518" : L"++++";
  for (int i = 0; i < 4; ++i) {
    put(row + i / 2 * (height - 1), column + i % 2 * (width - 1), marks[i],
        state_->palette.emphasis(Emphasis::faint));
  }
}

}  // namespace animac
