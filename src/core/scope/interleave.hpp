#pragma once

#include <span>

#include "core/base/maths.hpp"

namespace animac {

// Interleaves `size` samples of each source into `out`, each through `safe_sample`. A null source
// is silence.
void interleave(std::span<const float* const> sources, std::size_t size, float* out) noexcept;

// The same, bit for bit, without SIMD.
void interleave_scalar(std::span<const float* const> sources, std::size_t size,
                       float* out) noexcept;

}  // namespace animac
