#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace animac {

// Within ±1, and 0 for NaN. Sound cards' drivers do not clip floats.
inline float safe_sample(float value) noexcept {
  return std::min(std::max(std::isnan(value) ? 0 : value, -1.0F), 1.0F);
}

// Weaves `size` samples of each source into `out`, each through `safe_sample`. A null source is
// silence.
void interleave(std::span<const float* const> sources, std::size_t size, float* out) noexcept;

// The same, bit for bit, without vectors.
void interleave_scalar(std::span<const float* const> sources, std::size_t size,
                       float* out) noexcept;

}  // namespace animac
