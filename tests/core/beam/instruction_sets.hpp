#pragma once

#include <hwy/targets.h>

#include <catch2/catch.hpp>
#include <functional>

namespace animac::test {

inline void on_every_instruction_set(const std::function<void()>& check) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    INFO(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace animac::test
