#pragma once

#include "beam/sight.hpp"
#include "beam/stroke.hpp"
#include "beam/style.hpp"

namespace animac {

// Draws a bone as a plain ramp: a chain for each stretch that can be seen.
void draw_wire(const Scene& scene, std::size_t bone, Sight& sight, const Style& style,
               Strokes& strokes) noexcept;

}  // namespace animac
