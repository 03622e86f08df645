#pragma once

#include "app/live/live_host.hpp"

namespace animac {

// The text output of `play`. Unlike `print` these cannot fail: losing a line is no reason to stop a
// show.
void print_line(std::FILE* stream, std::string_view line);
void print_line(const MessageQueue::Item& item);
void print_started(LiveHost& host);
void print_summary(LiveHost& host, bool has_midi);

// Prints messages and dropouts until playing ends or is interrupted.
void log_progress(LiveHost& host, const std::function<bool()>& is_interrupted);

}  // namespace animac
