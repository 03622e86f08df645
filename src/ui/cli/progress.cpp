#include "ui/cli/progress.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdio>
#include <filesystem>

#include "core/base/clock_text.hpp"
#include "platform/standard_streams.hpp"
#include "platform/stop_signals.hpp"

namespace animac {
namespace {

using namespace std::chrono_literals;

constexpr int bar_columns = 30;
constexpr int line_columns = bar_columns + 24;

void draw(const std::string& line) {
  std::fputs(fmt::format("\r{:<{}}\r", line, line_columns).c_str(), stderr);
}

}  // namespace

Progress::Progress(const std::string& output)
    : on_terminal_(is_terminal(stderr)), next_drawing_(started_ + 500ms) {
  // A pipe leaves nothing to clean up, and a write to it may block where only a fatal signal can
  // interrupt.
  std::error_code ignored;
  if (output != "-" && !std::filesystem::is_fifo(output, ignored)) catch_stop_signals();
}

Progress::~Progress() {
  if (drawn_) draw("");
}

void Progress::operator()(double done) {
  throw_if_stopped();
  if (!on_terminal_ || done <= 0) return;
  const Clock::time_point now = Clock::now();
  if (now < next_drawing_) return;
  next_drawing_ = now + 100ms;

  const double spent_s = std::chrono::duration<double>(now - started_).count();
  const double left_s = std::round(spent_s * (1 - done) / done);
  const std::string filled(static_cast<std::size_t>(done * bar_columns), '#');
  draw(fmt::format("[{:-<{}}] {:3}%  {} left", filled, bar_columns, static_cast<int>(100 * done),
                   minutes_text(left_s)));
  drawn_ = true;
}

}  // namespace animac
