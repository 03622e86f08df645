#pragma once

#include <cstddef>  // for the C library's name

// Marks a scalar function that a frame spends much of its time in. All that it calls is inlined,
// and where the system can choose at load time, it is compiled again for processors with AVX and
// fused multiplies. On Arm those are always there.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__)
#define ANIMAC_HOT [[gnu::flatten, gnu::target_clones("fma", "default")]]
#else
#define ANIMAC_HOT
#endif
