#pragma once

#include <limits>

#include "load/adl/properties.hpp"

namespace animac::adl {

// What a rule makes of its inputs: nothing if they leave it open, and NaN if no value fits them.
struct RuleResult {
  // NOLINTBEGIN(*-explicit-constructor): so that a rule reads as its formula
  RuleResult(std::nullopt_t /*open*/) {}
  RuleResult(double scalar) : value(Vector(scalar, 0, 0)) {}
  RuleResult(const Vector& vector) : value(vector) {}
  // NOLINTEND(*-explicit-constructor)

  std::optional<Vector> value;
};

inline constexpr double impossible = std::numeric_limits<double>::quiet_NaN();
inline constexpr double negligible = 1e-11;

// One way to work out a property from others of its segment.
struct Rule {
  enum class Rank {
    constraint,  // it holds even if the property is known, so it finds contradictions
    inverse,     // a binding law turned round, which may be too touchy to judge by
    special,     // an inverse that has an answer only for some values
    least,       // the least of several answers, taken once the others have no more to say
    assumption   // the shorter of two ways, taken only if the neighbours do not settle it
  };

  Property gives;
  Mask needs;
  Rank rank;
  std::function<RuleResult(const Segment&)> answer;
};

struct RuleSet {
  std::vector<Rule> rules;
  std::array<std::vector<std::uint32_t>, prop::count> by_input;  // of the first three ranks
  std::vector<std::uint32_t> guesses;                            // the rest
};

const RuleSet& rules_of(SegmentKind kind);

// Those of a straight's or a circle's place in space, and of its up vector.
void add_path_rules(std::vector<Rule>& rules, SegmentKind kind);

inline RuleResult ratio(double above, double below) {
  return std::abs(below) > negligible ? RuleResult(above / below) : std::nullopt;
}

}  // namespace animac::adl
