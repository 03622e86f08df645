#pragma once

#include <cstdint>

namespace animac::locomotion {

// SplitMix64. The standard's distributions differ from one library to the next, and these do not.
class Random {
 public:
  explicit Random(std::uint64_t seed) noexcept : state_(seed) {}

  std::uint32_t bits() noexcept {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27U)) * 0x94D049BB133111EBU;
    return static_cast<std::uint32_t>(z >> 32U);
  }
  double between(double from, double to) noexcept { return from + (to - from) * bits() * 0x1p-32; }
  bool chance(double share) noexcept { return between(0, 1) < share; }
  std::size_t below(std::size_t count) noexcept { return std::uint64_t{bits()} * count >> 32U; }

 private:
  std::uint64_t state_;
};

}  // namespace animac::locomotion
