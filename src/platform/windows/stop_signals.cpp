#include "platform/stop_signals.hpp"

#include <atomic>
#include <csignal>

#include "platform/windows/system.hpp"

namespace animac {
namespace {

std::atomic<int> first_console_signal{0};

// It has a thread of its own. When the console closes, Windows ends the process as soon as this
// returns, and otherwise after five seconds.
BOOL WINAPI note_console_event(DWORD event) {
  const bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
  int none = 0;
  first_console_signal.compare_exchange_strong(none, is_key ? SIGINT : SIGTERM);
  if (!is_key) Sleep(INFINITE);
  return TRUE;
}

}  // namespace

void catch_stop_signals() { SetConsoleCtrlHandler(note_console_event, TRUE); }
int stop_signal() noexcept { return first_console_signal.load(); }

void ignore_suspension() {}
void ignore_hangup() {}
void block_signals_in_this_thread() {}

}  // namespace animac
