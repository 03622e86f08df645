#pragma once

#include <cstdint>

namespace animac::tour {

using Index = std::uint32_t;
inline constexpr Index none = ~Index{0};

// More than any step can cost.
inline constexpr float endless = 1e30F;

// A move between the stops of two loops. Its cost is about the square of its length.
struct Step {
  float cost = endless;
  Index exit = none, entry = none;

  bool exists() const noexcept { return exit != none; }
};

}  // namespace animac::tour
