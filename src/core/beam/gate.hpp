#pragma once

#include "core/beam/drawing.hpp"
#include "core/beam/edges.hpp"

namespace animac {

// Lights a stroke of a helix by its angle: Z opens on the near side, and closes on the far side.
// Its edges are eased as a lit interval's are. A side too narrow for that opens or closes only part
// of the way, which keeps its light the same.
struct Gate {
  Gate() = default;
  Gate(const Drawing& drawing, std::size_t stroke) noexcept
      : centre_turns(drawing.near_sides[stroke].centre * (1 / two_pi)) {
    const StrokeTiming& slot = drawing.slots[stroke];
    const float half_arc = drawing.near_sides[stroke].half_arc;
    const float half_sweep = std::abs(drawing.strokes[stroke].angle.c1);
    const float half_edge =
        std::min(std::max(quick_edge * half_sweep / slot.duration, 1e-4F), pi / 2);  // radians
    const float per_edge = 1 / half_edge;
    const float reach = std::min(std::max(half_arc, half_edge), pi - half_edge);
    opening = 0.5F + 0.5F * reach * per_edge;
    closing = pi * per_edge;
    low = slot.level * std::max(1 - (pi - half_arc) * per_edge, 0.0F);
    high = slot.level * std::min(half_arc * per_edge, 1.0F);
  }

  float level_at(float angle) const noexcept {
    const float turns = angle * (1 / two_pi) - centre_turns;
    return mix(low, high,
               smoothstep(opening - closing * std::abs(turns - std::floor(turns + 0.5F))));
  }

  float centre_turns;
  float opening, closing;  // how far open it is at the centre, and how fast that falls, in a turn
  float low, high;         // levels
};

}  // namespace animac
