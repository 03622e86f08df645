#include "platform/console.hpp"

#include <array>
#include <atomic>
#include <clocale>
#include <csignal>
#include <cstdlib>
#include <cwchar>
#include <string_view>
#include <thread>

#ifdef _WIN32
#include <io.h>

#include "platform/environment.hpp"
#include "platform/windows/system.hpp"
#else
#include <fcntl.h>
#include <langinfo.h>
#include <termios.h>
#include <unistd.h>
#endif

namespace animac {
namespace {

// Bypasses stdio, whose lock the stuck thread may hold.
void write_error(std::string_view text);
void restore_terminal();

std::atomic<bool> terminal_abandoned{false};

}  // namespace

bool is_terminal_abandoned() noexcept { return terminal_abandoned; }

void abandon_terminal(std::string message) {
  terminal_abandoned = true;
  restore_terminal();
  std::thread([words = std::move(message)] { write_error(words); }).detach();  // this may block too
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
}

void exit_within(std::chrono::milliseconds grace, int status, std::string message) {
  std::thread([grace, status, words = std::move(message)] {
    std::this_thread::sleep_for(grace);
    abandon_terminal(words);
    std::_Exit(status);
  }).detach();
}

#ifdef _WIN32

namespace {

void write_error(std::string_view text) {
  _write(2, text.data(), static_cast<unsigned>(text.size()));
}

DWORD remembered_input_mode = 0;
std::atomic<bool> remembered{false};

void restore_terminal() {
  if (!remembered.exchange(false)) return;
  SetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), remembered_input_mode);
  SetConsoleActiveScreenBuffer(GetStdHandle(STD_OUTPUT_HANDLE));
}

bool is_console(DWORD stream) {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(stream), &mode) != 0;
}

}  // namespace

bool has_terminal() { return is_console(STD_INPUT_HANDLE) && is_console(STD_OUTPUT_HANDLE); }

// Every console takes Unicode, but only Windows Terminal finds a font for what its own lacks.
bool adopt_user_charset() { return !environment_variable("WT_SESSION").empty(); }

int character_width(wchar_t character) {
  WORD kind = 0;
  if (character < 0x300 || GetStringTypeW(CT_CTYPE3, &character, 1, &kind) == 0) return 1;
  if ((kind & C3_NONSPACING) != 0) return 0;
  const bool is_hangul = character >= 0xac00 && character <= 0xd7a3;
  const bool is_wide = (kind & (C3_FULLWIDTH | C3_IDEOGRAPH | C3_HIRAGANA | C3_KATAKANA)) != 0;
  return is_hangul || (is_wide && (kind & C3_HALFWIDTH) == 0) ? 2 : 1;
}

void save_terminal_state() {
  remembered = GetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), &remembered_input_mode) != 0;
}

void discard_terminal_state() { restore_terminal(); }

// Nor can a click, which would start a selection.
void disable_flow_control() {
  SetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), ENABLE_EXTENDED_FLAGS | ENABLE_PROCESSED_INPUT);
}

#else

namespace {

termios remembered_modes;
std::array<char, 128> remembered_path;
std::atomic<bool> remembered{false};

void write_error(std::string_view text) {
  [[maybe_unused]] const auto written = write(STDERR_FILENO, text.data(), text.size());
}

// Safe in a signal handler, and does not wait for a terminal that is stuck.
void restore_terminal() {
  if (!remembered.exchange(false)) return;
  tcsetattr(STDIN_FILENO, TCSANOW, &remembered_modes);
  tcflush(STDOUT_FILENO, TCOFLUSH);  // makes room for what follows

  // Resets attributes, shows the cursor and leaves the alternate screen, on any modern terminal. It
  // uses its own descriptor, since the shell shares the flags of standard output.
  constexpr std::string_view reset = "\x18\x1b[m\x1b[?25h\x1b[?1l\x1b>\x1b[?1049l";
  const int terminal = open(remembered_path.data(), O_WRONLY | O_NONBLOCK | O_NOCTTY);
  if (terminal < 0) return;
  [[maybe_unused]] const auto written = write(terminal, reset.data(), reset.size());
  close(terminal);
}

void restore_and_crash(int number) {
  restore_terminal();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

bool has_terminal() {
  const char* type = std::getenv("TERM");
  if (type == nullptr || *type == '\0' || std::string_view(type) == "dumb") return false;
  if (isatty(STDIN_FILENO) == 0 || isatty(STDOUT_FILENO) == 0) return false;
  const pid_t foreground = tcgetpgrp(STDIN_FILENO);
  return foreground <= 0 || foreground == getpgrp();
}

bool adopt_user_charset() {
  std::setlocale(LC_CTYPE, "");
  return std::string_view(nl_langinfo(CODESET)) == "UTF-8";
}

int character_width(wchar_t character) { return wcwidth(character); }

void save_terminal_state() {
  ttyname_r(STDOUT_FILENO, remembered_path.data(), remembered_path.size());
  remembered = tcgetattr(STDIN_FILENO, &remembered_modes) == 0;
  for (const int number : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV}) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_DFL) std::signal(number, restore_and_crash);  // else a sanitizer's
  }
}

void discard_terminal_state() { remembered = false; }

void disable_flow_control() {
  termios modes{};
  if (tcgetattr(STDIN_FILENO, &modes) != 0) return;
  modes.c_iflag &= ~static_cast<tcflag_t>(IXON);
  tcsetattr(STDIN_FILENO, TCSANOW, &modes);
}

#endif

}  // namespace animac
