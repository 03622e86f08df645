#pragma once

#include <chrono>
#include <string>

#include "platform/stop_signals.hpp"

namespace animac {

// Progress of a job that writes `output`. If that takes long and standard error is a terminal, it
// shows a bar there, and erases it at the end.
class Progress {
 public:
  explicit Progress(const std::string& output);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // `done` runs from 0 to 1. Throws Interrupted.
  void operator()(double done);

 private:
  using Clock = std::chrono::steady_clock;

  bool on_terminal_;
  bool drawn_ = false;
  Clock::time_point started_ = Clock::now();
  Clock::time_point next_drawing_;
};

}  // namespace animac
