#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

#include "core/base/realtime.hpp"

namespace animac {

// A bounded single-producer, single-consumer queue. Neither side ever waits.
template <class T>
class Queue {
  static_assert(std::is_trivially_copyable_v<T>, "copying an item must not allocate");

 public:
  // [stopped] Holds at least `capacity` items.
  explicit Queue(std::size_t capacity) : slots_(std::bit_ceil(capacity)) {}

  // [sender] Takes all of the items or, if they do not fit, none.
  bool push(std::span<const T> items) noexcept ANIMAC_NONBLOCKING {
    const std::size_t pushed = pushed_.load(std::memory_order_relaxed);
    if (items.size() > room()) return false;
    for (std::size_t i = 0; i < items.size(); ++i) slot(pushed + i) = items[i];
    pushed_.store(pushed + items.size(), std::memory_order_release);
    return true;
  }

  // [sender]
  bool push(const T& item) noexcept ANIMAC_NONBLOCKING { return push(std::span(&item, 1)); }

  // [sender]
  std::size_t room() const noexcept {
    return slots_.size() -
           (pushed_.load(std::memory_order_relaxed) - popped_.load(std::memory_order_acquire));
  }

  // [receiver]
  std::size_t waiting() const noexcept {
    return pushed_.load(std::memory_order_acquire) - popped_.load(std::memory_order_relaxed);
  }

  // [receiver] The oldest item, or null. Valid until it is popped.
  const T* front() noexcept ANIMAC_NONBLOCKING {
    const std::size_t popped = popped_.load(std::memory_order_relaxed);
    return popped == pushed_.load(std::memory_order_acquire) ? nullptr : &slot(popped);
  }

  // [receiver] The same, for the item that has this many before it.
  const T* peek(std::size_t before) noexcept ANIMAC_NONBLOCKING {
    return before < waiting() ? &slot(popped_.load(std::memory_order_relaxed) + before) : nullptr;
  }

  // [receiver] Drops the item that `front` returned.
  void pop() noexcept ANIMAC_NONBLOCKING { popped_.fetch_add(1, std::memory_order_release); }

  // [receiver] Fills as much of `items` as it can, and returns how many.
  std::size_t pop(std::span<T> items) noexcept ANIMAC_NONBLOCKING {
    const std::size_t popped = popped_.load(std::memory_order_relaxed);
    const std::size_t count = std::min(waiting(), items.size());
    for (std::size_t i = 0; i < count; ++i) items[i] = slot(popped + i);
    popped_.store(popped + count, std::memory_order_release);
    return count;
  }

  std::size_t capacity() const noexcept { return slots_.size(); }

 private:
  T& slot(std::size_t index) noexcept { return slots_[index & (slots_.size() - 1)]; }

  std::vector<T> slots_;
  // On separate cache lines, since each side writes one and reads the other.
  alignas(64) std::atomic<std::size_t> pushed_{0};
  alignas(64) std::atomic<std::size_t> popped_{0};
};

}  // namespace animac
