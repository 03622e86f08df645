#pragma once

#include "core/beam/draw_style.hpp"
#include "core/beam/drawing.hpp"

namespace animac {

// Shares the frame's time among the strokes by area, and dims those that must take longer than
// their share, so that all skin is equally bright. Returns false if there is too little to draw.
bool expose(Drawing& drawing, const DrawStyle& style, float frame_samples) noexcept;

}  // namespace animac
