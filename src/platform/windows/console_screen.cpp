#include "platform/windows/console_screen.hpp"

#include <vector>

#include "platform/console.hpp"
#include "platform/windows/system.hpp"

namespace animac {
namespace {

std::optional<ConsoleScreen::Press> press_of(const KEY_EVENT_RECORD& event) {
  using Press = ConsoleScreen::Press;
  const int code = event.wVirtualKeyCode;
  if (code >= VK_F1 && code <= VK_F12) return Press{Press::Kind::function, code - VK_F1};
  if (code == VK_TAB && (event.dwControlKeyState & SHIFT_PRESSED) != 0)
    return Press{Press::Kind::back_tab};
  // clang-format off
  switch (code) {
    case VK_UP: return Press{Press::Kind::up};
    case VK_DOWN: return Press{Press::Kind::down};
    case VK_LEFT: return Press{Press::Kind::left};
    case VK_RIGHT: return Press{Press::Kind::right};
    case VK_PRIOR: return Press{Press::Kind::page_up};
    case VK_NEXT: return Press{Press::Kind::page_down};
    default: break;
  }
  // clang-format on
  if (event.uChar.UnicodeChar == 0) return std::nullopt;
  return Press{Press::Kind::character, event.uChar.UnicodeChar};
}

}  // namespace

std::unique_ptr<ConsoleScreen> ConsoleScreen::open() {
  if (!has_terminal()) return nullptr;
  const HANDLE buffer =
      CreateConsoleScreenBuffer(GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                nullptr, CONSOLE_TEXTMODE_BUFFER, nullptr);
  if (buffer == INVALID_HANDLE_VALUE) return nullptr;
  return std::unique_ptr<ConsoleScreen>(new ConsoleScreen(buffer));
}

ConsoleScreen::ConsoleScreen(void* buffer) : buffer_(buffer) {
  save_terminal_state();
  disable_flow_control();
  const CONSOLE_CURSOR_INFO hidden{1, FALSE};
  SetConsoleActiveScreenBuffer(buffer_);
  SetConsoleCursorInfo(buffer_, &hidden);
  measure();
}

ConsoleScreen::~ConsoleScreen() {
  FlushConsoleInputBuffer(GetStdHandle(STD_INPUT_HANDLE));  // or a held key spills into the shell
  discard_terminal_state();
  CloseHandle(buffer_);
}

void ConsoleScreen::measure() {
  CONSOLE_SCREEN_BUFFER_INFO facts{};
  if (GetConsoleScreenBufferInfo(buffer_, &facts) == 0) return;
  rows_ = facts.srWindow.Bottom - facts.srWindow.Top + 1;
  columns_ = facts.srWindow.Right - facts.srWindow.Left + 1;
}

std::optional<ConsoleScreen::Press> ConsoleScreen::read_key() {
  const HANDLE keyboard = GetStdHandle(STD_INPUT_HANDLE);
  INPUT_RECORD input{};
  for (DWORD count = 0; PeekConsoleInputW(keyboard, &input, 1, &count) && count > 0 &&
                        ReadConsoleInputW(keyboard, &input, 1, &count);) {
    if (input.EventType != KEY_EVENT || !input.Event.KeyEvent.bKeyDown) continue;
    if (const std::optional<Press> press = press_of(input.Event.KeyEvent)) return press;
  }
  measure();
  return std::nullopt;
}

void ConsoleScreen::show(std::span<const Cell> cells, int columns) {
  if (cells.empty()) return;
  std::vector<CHAR_INFO> shown(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    shown[i] = {{cells[i].character}, static_cast<WORD>(cells[i].colour)};
    if (i + 1 == cells.size() || character_width(cells[i].character) < 2) continue;
    shown[i + 1] = shown[i];
    shown[i].Attributes |= COMMON_LVB_LEADING_BYTE;
    shown[++i].Attributes |= COMMON_LVB_TRAILING_BYTE;
  }
  const COORD size{static_cast<SHORT>(columns), static_cast<SHORT>(std::ssize(cells) / columns)};
  SMALL_RECT place{0, 0, static_cast<SHORT>(size.X - 1), static_cast<SHORT>(size.Y - 1)};
  WriteConsoleOutputW(buffer_, shown.data(), size, {0, 0}, &place);
}

}  // namespace animac
