#pragma once

#include <chrono>

namespace animac {

// Seconds from some fixed moment. It is fit for the audio thread.
inline double steady_time_s() noexcept {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace animac
