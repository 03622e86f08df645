// Ways for a loop to yield every few microseconds, and no more often.
#pragma once

#include <algorithm>
#include <cstddef>

#include "core/base/yield.hpp"

namespace animac {

// For work of up to about 10 ns a sample.
inline constexpr std::size_t samples_between_yields = 1024;

// Calls `work(first, end)` for each run of at most `run` of the items, and yields after it.
template <class Work>
void in_runs(std::size_t count, std::size_t run, Yield yield, Work work) noexcept {
  for (std::size_t first = 0; first < count; first += run) {
    work(first, std::min(first + run, count));
    yield();
  }
}

// Calls `work(i)` for each, in a loop that can be vectorised.
template <class Work>
void each_sample(std::size_t count, Yield yield, Work work) noexcept {
  in_runs(count, samples_between_yields, yield, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) work(i);
  });
}

// The same with `work(before, i, after)`, round a closed drawing.
template <class Work>
void each_sample_round(std::size_t count, Yield yield, Work work) noexcept {
  if (count < 2) return each_sample(count, yield, [&](std::size_t i) { work(i, i, i); });
  work(count - 1, 0, 1);
  each_sample(count - 2, yield, [&](std::size_t i) { work(i, i + 1, i + 2); });
  work(count - 2, count - 1, 0);
}

// For uneven work. It is told roughly how long each step takes, and yields as those times add up.
class PacedYield {
 public:
  PacedYield() = default;
  explicit PacedYield(Yield yield) noexcept : yield_(yield) {}

  void after(std::size_t work_ns) noexcept {
    constexpr std::size_t between_yields_ns = 3000;
    spent_ns_ += work_ns;
    if (spent_ns_ < between_yields_ns) [[likely]]
      return;
    spent_ns_ = 0;
    yield_();
  }

  // Calls `work(i)` for each of `count` quick steps, in a loop that has nothing else to do.
  template <class Work>
  void each(std::size_t count, std::size_t step_ns, Work work) noexcept {
    constexpr std::size_t run = 128;
    for (std::size_t first = 0; first < count; first += run) {
      const std::size_t end = std::min(first + run, count);
      for (std::size_t i = first; i < end; ++i) work(i);
      after(step_ns * (end - first));
    }
  }

 private:
  Yield yield_;
  std::size_t spent_ns_ = 0;
};

}  // namespace animac
