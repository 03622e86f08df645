#pragma once

#include "core/beam/drawing.hpp"
#include "core/beam/visibility.hpp"
#include "core/beam/draw_style.hpp"

namespace animac {

// Draws a bone as a plain ramp: a chain for each stretch that can be seen.
void draw_wire(const Solid& solid, const Lens& lens, Sight& sight, const Style& style,
               Drawing& drawing) noexcept;

}  // namespace animac
