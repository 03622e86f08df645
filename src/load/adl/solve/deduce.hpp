#pragma once

#include "load/adl/solve/rules.hpp"

namespace animac::adl {

// A value that a property cannot take, because of what it is or what it has already.
struct Clash {
  Property property;
  Vector value;
  Origin origin;
};

// Gives a property a value, or checks the one that it has.
std::optional<Clash> settle(Segment& segment, Property property, Vector value, Origin origin);

// Works out all that follows within one segment, by laws up to this rank.
std::optional<Clash> deduce(Segment& segment, Law::Rank boldest = Law::Rank::least);

// The properties that would follow from these, whatever their values.
Mask following_from(SegmentKind kind, Mask given);

// What is known, or will be once its references have values.
inline Mask promised(const Segment& segment) {
  return segment.awaited == 0 ? segment.known
                              : following_from(segment.kind, segment.known | segment.awaited);
}

}  // namespace animac::adl
