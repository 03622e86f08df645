#pragma once

#include "load/import/svg/xml.hpp"

namespace animac::svg {

// Roughly how often a path, a polyline or a polygon crosses itself, with its curves taken as
// chords. Cairo works out every crossing, and cannot be stopped once it has begun.
double estimate_self_crossings(const Node& node);

}  // namespace animac::svg
