#pragma once

#include <cstdint>

// A kernel that uses arithmetic-inl.hpp includes this before Highway. Vectors whose size is unknown
// until run time have no operators and cannot be members, so on Arm such a kernel keeps to NEON.
#ifndef __x86_64__
#undef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif

// GCC does not give a target's attributes to implicit constructors, so on Arm they could not make
// a vector. Every such processor has NEON, so there is nothing to choose at run time.
#if defined(__aarch64__) && !defined(__clang__)
#define HWY_COMPILE_ONLY_STATIC 1
#define TOOLCHAIN_MISS_SYS_AUXV_H 1  // the only way to have Highway 1.0 set no attributes
#endif

namespace animac {

// The first place, of the eight from here, where whole vectors are quickest to load and store.
inline float* vector_aligned(float* floats) noexcept {
  const std::uintptr_t number = reinterpret_cast<std::uintptr_t>(floats) / sizeof(float);
  return floats + (8 - number % 8) % 8;
}

}  // namespace animac
