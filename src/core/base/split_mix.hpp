#pragma once

#include <cstdint>

namespace animac {

// SplitMix64 (Steele, Lea and Flood). Seeded noise and trained networks depend on every bit.
inline constexpr std::uint64_t split_mix_step = 0x9e3779b97f4a7c15;

// Its finaliser, but for the last shift, which the top bits can do without.
constexpr std::uint64_t split_mix(std::uint64_t bits) noexcept {
  bits = (bits ^ bits >> 30U) * 0xbf58476d1ce4e5b9;
  return (bits ^ bits >> 27U) * 0x94d049bb133111eb;
}

}  // namespace animac
