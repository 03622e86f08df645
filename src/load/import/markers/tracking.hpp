#pragma once

#include "load/import/markers/recognition.hpp"

namespace animac::markers {

// Follows the subject's markers from the frame where they are known, forward and backward, through
// points that may come in any order. The result has a column for each marker.
Take track_markers(const Take& take, const Recognition& start);

}  // namespace animac::markers
