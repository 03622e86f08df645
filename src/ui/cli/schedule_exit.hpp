#pragma once

#include "platform/console.hpp"

namespace animac {

// For when a stream has closed, since the main thread may be stuck writing to a terminal that no
// one reads. The fault is empty after a clean end.
inline void leave_soon(const std::string& fault) {
  exit_within(std::chrono::seconds(3), fault.empty() ? 0 : 1, fault.empty() ? "" : fault + '\n');
}

}  // namespace animac
