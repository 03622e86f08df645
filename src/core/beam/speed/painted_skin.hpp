// How painted skin is scanned with no Z, where a line's few samples must show a picture.
#pragma once

#include "core/beam/draw_style.hpp"
#include "core/beam/stroke.hpp"

namespace animac {

// Wide bones get fewer lines than usual, so that each has the samples to vary its speed.
float least_spacing(std::span<const Solid> solids, const DrawStyle& style,
                    float frame_samples) noexcept;

// Light parts take the dark parts' samples, so they can show pictures this many times finer.
float sharpening(const DrawStyle& style) noexcept;

// A tour's turns skip a row, and would scallop the picture's edge. With this style a patch's rows
// are drawn in order, and `return_along_edge` makes a loop of them. That quick return would cut
// the corner of a bent bone, which therefore keeps its tour. A bone that is only a few `stride`s
// across keeps its slow turns, which draw its outline.
DrawStyle style_of_rows(DrawStyle style, const Solid& solid, float stride) noexcept;

// Adds a quick, dark way back from the last stroke to the start of stroke `first`. It keeps near
// the ends of the lines, where it shows least.
void return_along_edge(const Solid& solid, std::size_t first, Strokes& strokes) noexcept;

}  // namespace animac
