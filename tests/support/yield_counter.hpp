#pragma once

#include "core/base/yield.hpp"

namespace animac::test {

// Drawing yields every few microseconds, so this measures its work with no clock.
struct YieldCounter final : Yield::Scheduler {
  void yield() noexcept override { ++yields; }
  int yields = 0;
};

}  // namespace animac::test
