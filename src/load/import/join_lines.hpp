#pragma once

#include "load/import/polyline.hpp"

namespace animac {

// Less each stretch that runs within `reach` of an earlier one, where the beam would glow double.
// A line is not broken in two to save less than `least_saving` of its length.
Polylines remove_overlaps(const Polylines& lines, float reach, float least_saving);

// Lines whose ends lie within `reach`, joined into as few trails as can be.
Polylines join_lines(const Polylines& lines, float reach);

}  // namespace animac
