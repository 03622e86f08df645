#pragma once

#include <array>
#include <atomic>
#include <concepts>

#include "core/base/realtime.hpp"

namespace animac {

// Passes the latest complete state from one thread to another. Neither side waits.
template <class T>
class TripleBuffer {
 public:
  // [stopped]
  explicit TripleBuffer(const T& first) : slots_{first, first, first} {}
  explicit TripleBuffer(const std::invocable auto& make) : slots_{make(), make(), make()} {}

  // [writer] The slot to fill. It holds some older state, so fill all of it.
  T& draft() noexcept ANIMAC_NONBLOCKING { return slots_[writing_]; }

  // [writer]
  void publish() noexcept ANIMAC_NONBLOCKING {
    writing_ = between_.exchange(writing_ | fresh, std::memory_order_acq_rel) & ~fresh;
  }

  // [reader] Whether `latest` would give something new.
  bool changed() const noexcept ANIMAC_NONBLOCKING {
    return (between_.load(std::memory_order_relaxed) & fresh) != 0;
  }

  // [reader] Valid until the next call.
  const T& latest() noexcept ANIMAC_NONBLOCKING {
    if (changed()) reading_ = between_.exchange(reading_, std::memory_order_acq_rel) & ~fresh;
    return slots_[reading_];
  }

 private:
  static constexpr unsigned fresh = 4;

  std::array<T, 3> slots_;
  unsigned writing_ = 0;
  std::atomic<unsigned> between_{1};
  unsigned reading_ = 2;
};

}  // namespace animac
