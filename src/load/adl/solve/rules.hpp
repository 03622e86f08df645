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

// One way to derive a property from others of its segment.
struct Rule {
  enum class Rank {
    constraint,  // also checked when known, to find contradictions
    inverse,     // a constraint inverted; may be too ill-conditioned to check
    special,     // an inverse that is defined only for some values
    least,       // the smallest of several solutions; tried after the others
    assumption   // the shorter of two ways; used only if neighbours do not decide
  };

  Property gives;
  Mask needs;
  Rank rank;
  std::function<RuleResult(const Segment&)> answer;
};

struct RuleSet {
  std::vector<Rule> rules;
  std::array<std::vector<std::uint32_t>, prop::count> by_input;  // rules of the first three ranks
  std::vector<std::uint32_t> guesses;                            // the rest
};

const RuleSet& rules_of(SegmentKind kind);

// Adds the rules for a straight's or a circle's geometry, and for its up vector.
void add_path_rules(std::vector<Rule>& rules, SegmentKind kind);

inline RuleResult ratio(double above, double below) {
  return std::abs(below) > negligible ? RuleResult(above / below) : std::nullopt;
}

}  // namespace animac::adl
