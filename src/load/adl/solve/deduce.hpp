#pragma once

#include "load/adl/solve/rules.hpp"

namespace animac::adl {

// A value that a property cannot take: it is invalid, or differs from the known one.
struct Conflict {
  Property property;
  Vector value;
  Origin origin;
};

// Assigns a property, or checks the value against the known one.
std::optional<Conflict> assign(Segment& segment, Property property, Vector value, Origin origin);

// Derives all that follows within one segment, using rules up to this rank.
std::optional<Conflict> deduce(Segment& segment, Rule::Rank max_rank = Rule::Rank::least);

// The properties derivable from these, whatever their values.
Mask derivable_from(SegmentKind kind, Mask given);

// What is known, or will be once its references have values.
inline Mask known_or_pending(const Segment& segment) {
  return segment.pending == 0 ? segment.known
                              : derivable_from(segment.kind, segment.known | segment.pending);
}

}  // namespace animac::adl
