#pragma once

#include "core/beam/draw_style.hpp"
#include "core/beam/drawing.hpp"

namespace animac {

// Reverses the order of these chains, and the direction of each.
void reverse(std::span<Chain> chains) noexcept;

// Aims each chain's jump from the end of the one before, round the frame.
void aim_jumps(Drawing& drawing, Yield yield = {}) noexcept;

// Gives each jump the time that its length needs, or less if the frame is crowded.
void pace_jumps(Drawing& drawing, const Lens& lens, const DrawStyle& style, bool is_sketch,
                float frame_samples) noexcept;

}  // namespace animac
