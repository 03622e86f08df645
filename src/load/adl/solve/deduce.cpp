#include "load/adl/solve/deduce.hpp"

#include <glm/geometric.hpp>

#include "load/adl/curve.hpp"

namespace animac::adl {
namespace {

// Wide enough for values that were copied with four decimals.
double tolerance_for(const Segment& segment, Property property) {
  if (property == prop::up_roll || property == prop::angle) return 0.05;
  if (property <= prop::duration || is_direction(property))
    return 1e-3 + 1e-9 * std::abs(segment(property));
  const bool is_place = is_vector(property) || property == prop::radius;
  const double size = is_place ? std::abs(segment(prop::length)) + segment(prop::radius)
                               : std::abs(segment(property));
  return 1e-3 + 1e-4 * size + 1e-9 * glm::length(segment[property]);
}

bool is_valid_value(Property property, const Vector& value) {
  if (!(glm::length(value) <= max_magnitude)) return false;
  if (is_direction(property)) return glm::length(value) > negligible;
  if (property == prop::radius) return value.x > negligible;
  return (property != prop::duration && property != prop::angle) || value.x > -1e-9;
}

std::optional<Conflict> apply_rule(Segment& segment, const RuleSet& rule_set, std::uint32_t index) {
  const Rule& rule = rule_set.rules[index];
  if (segment.knows(rule.gives) && rule.rank != Rule::Rank::constraint) return std::nullopt;
  const RuleResult answer = rule.answer(segment);
  if (!answer.value) return std::nullopt;
  return assign(segment, rule.gives, *answer.value, {Origin::Kind::rule, index});
}

// Each rule is tried once, when its last input becomes known.
std::optional<Conflict> apply_exact_rules(Segment& segment, const RuleSet& rule_set) {
  std::optional<Conflict> conflict;
  while (!conflict && segment.known != segment.used) {
    for_each_property(segment.known & ~segment.used, [&](Property fresh) {
      segment.used |= mask_of(fresh);
      for (const std::uint32_t index : rule_set.by_input.at(fresh)) {
        if (!conflict && (rule_set.rules[index].needs & ~segment.used) == 0)
          conflict = apply_rule(segment, rule_set, index);
      }
    });
  }
  return conflict;
}

}  // namespace

std::optional<Conflict> assign(Segment& segment, Property property, Vector value, Origin origin) {
  if (!is_valid_value(property, value)) return Conflict{property, value, origin};
  if (is_direction(property)) value = glm::normalize(value);
  if (segment.knows(property)) {
    if (glm::distance(segment[property], value) <= tolerance_for(segment, property))
      return std::nullopt;
    return Conflict{property, value, origin};
  }
  segment.known |= mask_of(property);
  segment.values.at(property) = value;
  segment.origins.at(property) = origin;
  return std::nullopt;
}

std::optional<Conflict> deduce(Segment& segment, Rule::Rank max_rank) {
  const RuleSet& rule_set = rules_of(segment.kind);
  do {  // NOLINT(*-avoid-do-while)
    if (auto conflict = apply_exact_rules(segment, rule_set)) return conflict;
    const Mask taken = known_or_pending(segment);
    for (const std::uint32_t index : rule_set.guesses) {
      const Rule& rule = rule_set.rules[index];
      if (rule.rank > max_rank || (rule.needs & ~segment.known) != 0 ||
          (taken & mask_of(rule.gives)) != 0)
        continue;
      if (auto conflict = apply_rule(segment, rule_set, index)) return conflict;
      if (segment.known != segment.used) break;
    }
  } while (segment.known != segment.used);
  return std::nullopt;
}

Mask derivable_from(SegmentKind kind, Mask given) {
  for (Mask before = 0; before != given;) {
    before = given;
    for (const Rule& rule : rules_of(kind).rules) {
      if (rule.rank <= Rule::Rank::inverse && (rule.needs & ~given) == 0)
        given |= mask_of(rule.gives);
    }
  }
  return given;
}

}  // namespace animac::adl
