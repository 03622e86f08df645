#pragma once

#include "load/import/polyline.hpp"

namespace animac {

// Orders and reverses the lines to shorten the jumps between them, including the jump from last to
// first. A closed line may start at any of its points. `trials` bounds each pass of the search.
inline constexpr std::size_t thorough_trials = 150'000;
Polylines order_lines(const Polylines& lines, std::size_t trials = thorough_trials);

}  // namespace animac
