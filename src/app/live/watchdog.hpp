#pragma once

#include <atomic>

#include "core/base/realtime.hpp"

namespace animac {

// Detects that a running stream's callback is no longer being called.
class Watchdog {
 public:
  // [audio]
  void beat() noexcept ANIMAC_NONBLOCKING { polls_.store(0, std::memory_order_relaxed); }

  // [periodic] True once for each stop. It counts polls, about 30 a second, so that system sleep is
  // not mistaken for a stop. The limit is long enough to outlast a JACK stall.
  bool has_just_stopped() noexcept {
    const int polls = polls_.load(std::memory_order_relaxed);
    return polls < max_polls && polls_.fetch_add(1, std::memory_order_relaxed) == max_polls - 1;
  }

 private:
  static constexpr int max_polls = 220;

  std::atomic<int> polls_{max_polls};  // since the last beat
};

}  // namespace animac
