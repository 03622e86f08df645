#pragma once

#include "core/base/maths.hpp"

namespace animac {

// Lights a stroke of a helix by its angle: Z opens on the near side, and closes on the far side.
struct Gate {
  // Eases each edge over 1 / `per_edge` radians, or half a turn if that is less. A side too narrow
  // for that opens or closes only part of the way, which keeps its light the same.
  void set(float level, float per_edge) noexcept {
    const float sharpness = std::max(2 * per_edge, 2 / pi);
    const float front = half_arc * sharpness;
    closing = pi * sharpness;
    opening = 0.5F + 0.5F * std::min(std::max(front, 1.0F), closing - 1);
    low = level * positive_part(1 + front - closing);
    rise = level - level * positive_part(1 - front) - low;
  }

  float level_at(float angle) const noexcept {
    const float turns = (angle - centre) * (1 / two_pi);
    return low + rise * smoothstep(opening - closing * std::abs(turns - std::floor(turns + 0.5F)));
  }

  float centre, half_arc;  // of the near side, as in Facing
  float opening, closing;  // how far open it is at the centre, and how fast that falls, in a turn
  float low, rise;         // in level
};

}  // namespace animac
