#pragma once

#include <string_view>

#include "load/import/polyline.hpp"

namespace animac::svg {

struct TracedMask {
  Polylines outlines;  // closed, in pixels, where it lets through half as much as it does at most
  float alpha = 0;     // the most that it lets through
};

// Of a mask that cairo wrote as a PNG in a data: address.
TracedMask trace_mask(std::string_view address);

}  // namespace animac::svg
