#pragma once

#include <atomic>

#include "core/base/realtime.hpp"

namespace animac {

// Tells when a stream that has been running is no longer called.
class Watchdog {
 public:
  // [audio]
  void beat() noexcept ANIMAC_NONBLOCKING { polls_.store(0, std::memory_order_relaxed); }

  // [keeper] True once for each stop. It counts looks, about 30 a second, so that time spent with
  // the whole machine asleep is no stop; and enough of them to outlast a stall of JACK's.
  bool has_just_stopped() noexcept {
    const int polls = polls_.load(std::memory_order_relaxed);
    return polls < max_polls && polls_.fetch_add(1, std::memory_order_relaxed) == max_polls - 1;
  }

 private:
  static constexpr int max_polls = 220;

  std::atomic<int> polls_{max_polls};  // since the last beat
};

}  // namespace animac
