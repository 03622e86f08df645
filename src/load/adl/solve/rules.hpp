#pragma once

#include <limits>

#include "load/adl/properties.hpp"

namespace animac::adl {

// What a law makes of its inputs: nothing if they leave it open, and NaN if no value fits them.
struct Answer {
  // NOLINTBEGIN(*-explicit-constructor): so that a law reads as its formula
  Answer(std::nullopt_t /*open*/) {}
  Answer(double scalar) : value(Vector(scalar, 0, 0)) {}
  Answer(const Vector& vector) : value(vector) {}
  // NOLINTEND(*-explicit-constructor)

  std::optional<Vector> value;
};

inline constexpr double impossible = std::numeric_limits<double>::quiet_NaN();
inline constexpr double negligible = 1e-11;

// One way to work out a property from others of its segment.
struct Law {
  enum class Rank {
    binding,    // it holds even if the property is known, so it finds contradictions
    inverse,    // a binding law turned round, which may be too touchy to judge by
    special,    // an inverse that has an answer only for some values
    least,      // the least of several answers, taken once the others have no more to say
    assumption  // the shorter of two ways, taken only if the neighbours do not settle it
  };

  Property gives;
  Mask needs;
  Rank rank;
  std::function<Answer(const Segment&)> answer;
};

struct LawBook {
  std::vector<Law> laws;
  std::array<std::vector<std::uint32_t>, prop::count> needing;  // of the first three ranks
  std::vector<std::uint32_t> guesses;                           // the rest
};

const LawBook& laws_of(SegmentKind kind);

// Those of a straight's or a circle's place in space, and of its up vector.
void add_path_laws(std::vector<Law>& laws, SegmentKind kind);

inline Answer ratio(double above, double below) {
  return std::abs(below) > negligible ? Answer(above / below) : std::nullopt;
}

}  // namespace animac::adl
