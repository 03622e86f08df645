#pragma once

#include <cstdint>

#include "core/base/split_mix.hpp"

namespace animac::locomotion {

// SplitMix64. The standard's distributions differ from one library to the next, and these do not.
class Random {
 public:
  explicit Random(std::uint64_t seed) noexcept : state_(seed) {}

  std::uint32_t bits() noexcept {
    return static_cast<std::uint32_t>(split_mix(state_ += split_mix_step) >> 32U);
  }
  double between(double from, double to) noexcept { return from + (to - from) * bits() * 0x1p-32; }
  bool chance(double share) noexcept { return between(0, 1) < share; }
  std::size_t below(std::size_t count) noexcept { return std::uint64_t{bits()} * count >> 32U; }

 private:
  std::uint64_t state_;
};

}  // namespace animac::locomotion
