#pragma once

#include "core/beam/draw_style.hpp"
#include "core/beam/drawing.hpp"
#include "core/beam/visibility.hpp"

namespace animac {

// Draws a bone as a plain ramp: a chain for each stretch that can be seen. `stride` is about how
// far the beam would go in a sample if every bone were one.
void draw_wire(const Solid& solid, const Lens& lens, Visibility& visibility, const DrawStyle& style,
               float stride, Drawing& drawing) noexcept;

}  // namespace animac
