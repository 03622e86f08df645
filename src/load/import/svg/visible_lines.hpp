#pragma once

#include <glm/vec2.hpp>
#include <string>

#include "load/import/svg/display_list.hpp"

namespace animac::svg {

// The part of the page that has marks on it, backgrounds apart.
Bounds painted_bounds(const DisplayList& display_list, const glm::vec2& page);

// The lines that a person sees in the painting, the topmost first: the edges between colours, and
// the middles of strokes. They are the marks' own lines, and pixels only decide which parts show.
// Y is down, and the scale is arbitrary. Throws Error, naming `file`, if that would take too long.
Polylines visible_lines(DisplayList display_list, const glm::vec2& page, const std::string& file);

}  // namespace animac::svg
