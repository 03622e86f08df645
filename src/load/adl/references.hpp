#pragma once

#include "load/adl/script.hpp"

namespace animac::adl {

// The segments of the component, function or segment that a block is. Other blocks have none.
struct SegmentRange {
  std::size_t first = 0, end = 0;
};

// Finds each formula's sources. Throws Error.
void resolve_references(std::span<const Block> blocks, std::span<const SegmentRange> extents,
                        Script& script);

}  // namespace animac::adl
