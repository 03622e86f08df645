#pragma once

#include "core/base/yield.hpp"
#include "core/beam/samples.hpp"

namespace animac {

// The first `count` samples.
struct DrawnPath {
  Samples* samples = nullptr;
  std::size_t count = 0;
};

// Bends two drawings to one shape, `share` of the way from the first's to the second's, so that
// either can dissolve into the other. It goes by where their light falls, and not by the order of
// their lines, which may change from one frame to the next.
void bend_together(const DrawnPath& from, const DrawnPath& to, float share,
                   Yield yield = {}) noexcept;

}  // namespace animac
