#pragma once

namespace animac {

// Turns Ctrl-C, Ctrl-\, SIGTERM and a closed terminal (SIGHUP) into a request that long work
// polls, so that it can end tidily.
void catch_stop_signals();

// [any] The first such signal to have come, or 0.
int stop_signal() noexcept;
inline bool stop_requested() noexcept { return stop_signal() != 0; }

// Thrown to end long work tidily after such a signal.
struct Interrupted {
  int signal;
};

inline void throw_if_stopped() {
  if (stop_requested()) throw Interrupted{stop_signal()};
}

// Keeps the process running through Ctrl-Z, job control and a closed pipe.
void ignore_suspension();

// Keeps it running when its terminal closes. Call after `catch_stop_signals`.
void ignore_hangup();

// Blocks those signals and SIGWINCH in the calling thread and any threads that it starts.
void block_signals_in_this_thread();

}  // namespace animac
