#pragma once

#include "beam/stroke.hpp"
#include "beam/style.hpp"

namespace animac {

// Shares the frame's time among the strokes by area, and dims those that must take longer than
// their share, so that all skin is equally bright. The first stroke is a jump, and straddles the
// frame's start. Returns false if there is too little to draw: the beam would burn a spot.
bool expose(std::span<Stroke> strokes, const Style& style, float frame_samples) noexcept;

}  // namespace animac
