#pragma once

#include "platform/console.hpp"

namespace animac {

// Forces an exit shortly after the stream has closed, since the main thread may be stuck writing to
// a terminal that no one reads. The error is empty after a clean end.
inline void schedule_exit(const std::string& error) {
  exit_within(std::chrono::seconds(3), error.empty() ? 0 : 1, error.empty() ? "" : error + '\n');
}

}  // namespace animac
