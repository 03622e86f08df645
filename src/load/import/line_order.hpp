#pragma once

#include "load/import/polyline.hpp"

namespace animac {

// Orders and reverses the lines to shorten the jumps between them, including the jump from last to
// first. A closed line may start at any of its points.
Polylines order_lines(const Polylines& lines);

}  // namespace animac
