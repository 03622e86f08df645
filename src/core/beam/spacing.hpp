#pragma once

#include "core/beam/draw_style.hpp"
#include "core/beam/solid.hpp"

namespace animac {

// The distance between the lines that draw the skin, measured along it. It is the same on every
// bone, and follows the figure's size but not its pose, so the lines stay fixed on the skin like a
// texture and do not crawl over it.
float line_spacing(std::span<const Solid> solids, const DrawStyle& style,
                   float frame_samples) noexcept;

// About how far the beam goes in a sample across the middle of a bone. It too ignores the pose.
float sample_stride(std::span<const Solid> solids, float spacing, float frame_samples) noexcept;

// Whether a bone is too thin, or too small for this spacing, to be more than a line.
bool is_wire(const Solid& solid, float spacing) noexcept;

// Whether a bone is so thin for this spacing that its rings would read as a scribble. Lines along
// it then keep its shape better.
bool is_thin(const Solid& solid, const DrawStyle& style, float spacing) noexcept;

// About the radius of the spot.
inline constexpr float thinnest_skin = 0.002F;

// A line is given the light of skin this wide.
inline constexpr float wire_width = 0.016F;

// A bone's fixed cost in a frame: a jump, and its part-filled last rows.
inline constexpr float overhead_samples = 10;

}  // namespace animac
