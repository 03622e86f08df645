#include "platform/stop_signals.hpp"

#include <atomic>
#include <csignal>

namespace animac {
namespace {

std::atomic<int> first_signal{0};
static_assert(std::atomic<int>::is_always_lock_free, "a signal handler must not lock");

void note_signal(int number) {
  int none = 0;
  first_signal.compare_exchange_strong(none, number);
}

}  // namespace

int stop_signal() noexcept { return first_signal.load(); }

void catch_stop_signals() {
  struct sigaction action{};
  action.sa_handler = note_signal;
  action.sa_flags = SA_RESTART;  // the audio libraries do not all expect to be interrupted
  for (const int number : {SIGINT, SIGQUIT, SIGTERM}) sigaction(number, &action, nullptr);

  struct sigaction inherited{};
  sigaction(SIGHUP, nullptr, &inherited);
  if (inherited.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);  // respects nohup
}

void ignore_suspension() {
  for (const int number : {SIGTSTP, SIGTTIN, SIGTTOU, SIGPIPE}) std::signal(number, SIG_IGN);
}

void ignore_hangup() { std::signal(SIGHUP, SIG_IGN); }

void block_signals_in_this_thread() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGWINCH}) sigaddset(&signals, number);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace animac
