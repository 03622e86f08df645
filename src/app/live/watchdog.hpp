#pragma once

#include <atomic>
#include <chrono>
#include <limits>

#include "core/base/realtime.hpp"

namespace animac {

// Detects that a running stream's callback is no longer being called.
class Watchdog {
 public:
  // [audio]
  void beat() noexcept ANIMAC_NONBLOCKING { polls_.store(0, std::memory_order_relaxed); }

  // [periodic] True once for each stop. It counts polls, about 30 a second, so that system sleep is
  // not mistaken for a stop.
  bool has_just_stopped(std::chrono::milliseconds longest_stall) noexcept {
    constexpr std::chrono::milliseconds shortest_poll{27};
    const auto max_polls = static_cast<int>(longest_stall / shortest_poll);
    const int polls = polls_.load(std::memory_order_relaxed);
    return polls < max_polls && polls_.fetch_add(1, std::memory_order_relaxed) == max_polls - 1;
  }

 private:
  std::atomic<int> polls_{std::numeric_limits<int>::max()};  // since the last beat
};

}  // namespace animac
