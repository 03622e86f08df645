#pragma once

#include "core/beam/draw_style.hpp"
#include "core/beam/drawing.hpp"

namespace animac {

// What `shade.skin` and `shade.outline` make of a chain's brightness.
float brightness_of_kind(const Chain& chain, float skin, float outline) noexcept;

// Shares the frame's time among the strokes by area, and dims those that must take longer than
// their share, so that all skin is equally bright. Returns false if there is too little to draw.
//
// With no Z, a drawing that has tones is timed for oversampling. Its levels then leave out every
// brightness, which `SpeedShader` applies.
bool expose(Drawing& drawing, const DrawStyle& style, float frame_samples) noexcept;

}  // namespace animac
