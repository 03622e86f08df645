#pragma once

#include "load/import/polyline.hpp"

namespace animac {

// The same lines, ordered and turned so that the jumps between them are short, the jump from the
// last to the first included. A closed line may begin at any of its points.
Polylines order_lines(const Polylines& lines);

}  // namespace animac
