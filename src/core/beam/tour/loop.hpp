#pragma once

#include "core/beam/drawing.hpp"
#include "core/beam/tour/stops.hpp"

namespace animac::tour {

// A chain that ends where it began.
struct Loop {
  const Solid* solid;
  StrokeKind stroke_kind;
  Index first, end;  // of its strokes
  StopRun stops;
  Index bone, part;

  Index size() const noexcept { return end - first; }
  Index stroke_at(Index stop) const noexcept { return first + stop - stops.first; }
};

}  // namespace animac::tour
