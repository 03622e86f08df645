#pragma once

#include <algorithm>
#include <cstddef>

#include "core/base/yield.hpp"

namespace animac {

// Yields every few microseconds, in work whose pieces are small or vary in size.
class YieldCounter {
 public:
  explicit YieldCounter(Yield yield = {}) noexcept : yield_(yield) {}

  // Counts a piece of work, by a rough guess at its time.
  void add(std::size_t work_ns) noexcept {
    work_ns_ += work_ns;
    if (work_ns_ < interval_ns) [[likely]]
      return;
    work_ns_ = 0;
    yield_();
  }

 private:
  static constexpr std::size_t interval_ns = 4000;

  Yield yield_;
  std::size_t work_ns_ = 0;
};

// Calls `step` with each number from `first` up to `end`, and yields between batches of them. It is
// for steps of a few nanoseconds.
template <class Step>
void in_batches(std::size_t first, std::size_t end, Yield yield, Step step) noexcept {
  constexpr std::size_t batch = 2048;
  for (; first < end; first += batch) {
    const std::size_t stop = std::min(first + batch, end);
    for (std::size_t i = first; i < stop; ++i) step(i);
    yield();
  }
}

}  // namespace animac
