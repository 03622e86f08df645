#pragma once

#include "load/adl/script.hpp"

namespace animac::adl {

// The range of segments in a component, function or segment block. Empty for other blocks.
struct SegmentRange {
  std::size_t first = 0, end = 0;
};

// Finds each formula's sources. Throws Error.
void resolve_references(std::span<const Block> blocks, std::span<const SegmentRange> extents,
                        Script& script);

}  // namespace animac::adl
