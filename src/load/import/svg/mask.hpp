#pragma once

#include <string_view>

#include "load/import/polyline.hpp"

namespace animac::svg {

struct TracedMask {
  Polylines outlines;  // closed, in pixels, at half the peak alpha
  float alpha = 0;     // the peak
};

// Traces a mask that cairo wrote as a PNG in a data: URL.
TracedMask trace_mask(std::string_view address);

}  // namespace animac::svg
