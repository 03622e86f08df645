#pragma once

#include <cstddef>

#include "core/base/yield.hpp"

namespace animac {

// For a loop whose steps are too small to yield after each. It adds up their rough costs, and
// yields every few microseconds.
class PacedYield {
 public:
  PacedYield() = default;
  explicit PacedYield(Yield yield) noexcept : yield_(yield) {}

  void after(std::size_t work_ns) noexcept {
    constexpr std::size_t interval_ns = 3000;
    if ((done_ns_ += work_ns) >= interval_ns) [[unlikely]] {
      done_ns_ = 0;
      yield_();
    }
  }

 private:
  Yield yield_;
  std::size_t done_ns_ = 0;
};

}  // namespace animac
