#pragma once

#include "load/adl/solve/rules.hpp"

namespace animac::adl {

// A value that a property cannot take, because of what it is or what it has already.
struct Conflict {
  Property property;
  Vector value;
  Origin origin;
};

// Gives a property a value, or checks the one that it has.
std::optional<Conflict> assign(Segment& segment, Property property, Vector value, Origin origin);

// Works out all that follows within one segment, by laws up to this rank.
std::optional<Conflict> deduce(Segment& segment, Rule::Rank max_rank = Rule::Rank::least);

// The properties that would follow from these, whatever their values.
Mask derivable_from(SegmentKind kind, Mask given);

// What is known, or will be once its references have values.
inline Mask known_or_pending(const Segment& segment) {
  return segment.pending == 0 ? segment.known
                              : derivable_from(segment.kind, segment.known | segment.pending);
}

}  // namespace animac::adl
