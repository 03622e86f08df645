#pragma once

#include "load/import/polyline.hpp"

namespace animac {

// Removes each section that runs within `reach` of an earlier one, where the beam would be twice as
// bright. A line is not split to save less than `least_saving` of length.
Polylines remove_overlaps(const Polylines& lines, float reach, float least_saving);

// Joins lines whose ends lie within `reach` into as few strokes as possible.
Polylines join_lines(const Polylines& lines, float reach);

}  // namespace animac
