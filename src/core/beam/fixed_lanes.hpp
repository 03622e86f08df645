#pragma once

// A kernel that uses arithmetic-inl.hpp includes this before Highway. Vectors whose size is unknown
// until run time have no operators and cannot be members, so on Arm such a kernel keeps to NEON.
#define HWY_DISABLED_TARGETS \
  (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_AVX3 | HWY_SSE4 | HWY_SSSE3)
