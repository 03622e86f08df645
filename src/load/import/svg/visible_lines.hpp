#pragma once

#include <glm/vec2.hpp>
#include <string>

#include "load/import/svg/display_list.hpp"

namespace animac::svg {

// The bounds of what is painted on the page, excluding backgrounds.
Bounds painted_bounds(const DisplayList& display_list, const glm::vec2& page);

// The visible lines, topmost first: the edges between colours, and the centre lines of strokes. The
// geometry comes from the paths; pixels only decide which parts show. Y is down, and the scale is
// arbitrary. Throws Error, naming `file`, if it would take too long.
Polylines visible_lines(DisplayList display_list, const glm::vec2& page, const std::string& file);

}  // namespace animac::svg
