#pragma once

// Marks a function that the audio thread calls: it does not allocate, free, lock, throw or do I/O.
// RealtimeSanitizer checks that. The macro follows `noexcept`.
#if __has_cpp_attribute(clang::nonblocking)
#define ANIMAC_NONBLOCKING [[clang::nonblocking]]
#else
#define ANIMAC_NONBLOCKING
#endif
