// A picture for each eye. Each point is put on the line from between the eyes to its place in the
// flat picture, at its depth. Seen from there the figure is the flat one, and its hiding is right.
#pragma once

#include "core/base/yield.hpp"
#include "core/beam/samples.hpp"
#include "core/rig/param_table.hpp"

namespace animac {

// Fills `x_left` and `x_right`, for two scopes. They share Z, so what either clips is dark on both.
void split_eyes(const Values& values, std::size_t count, Samples& samples, Yield yield) noexcept;

// For one scope, the figure is drawn with `half_frame`'s timing. `draw_twice` then expands it to a
// whole frame, side by side or in red and cyan.
FrameTiming half_frame(const FrameTiming& frame) noexcept;
void draw_twice(const Values& values, const FrameTiming& frame, Samples& samples,
                Yield yield) noexcept;

}  // namespace animac
