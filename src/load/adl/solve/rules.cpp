#include "load/adl/solve/rules.hpp"

#include <algorithm>
#include <cmath>

namespace animac::adl {
namespace {

using enum Rule::Rank;

void add_sum_rules(std::vector<Rule>& rules, Property start, Property end, Property gap) {
  rules.push_back(
      {end, mask_of(start, gap), constraint, [=](const Segment& s) { return s(start) + s(gap); }});
  rules.push_back(
      {start, mask_of(end, gap), inverse, [=](const Segment& s) { return s(end) - s(gap); }});
  rules.push_back(
      {gap, mask_of(start, end), inverse, [=](const Segment& s) { return s(end) - s(start); }});
}

// The first time after 0 at which rate·t + acceleration·t²/2 comes to `way`.
RuleResult time_to_cover(double way, double rate, double acceleration) {
  if (std::abs(way) < negligible && rate * acceleration >= 0)
    return std::abs(rate) + std::abs(acceleration) < negligible ? RuleResult(std::nullopt) : 0.0;
  const double square = rate * rate + 2 * acceleration * way;
  if (square < -1e-9 * rate * rate) return impossible;
  // This form of the roots loses no digits when the acceleration is small.
  const double sum = rate + std::copysign(std::sqrt(std::max(square, 0.0)), rate);
  double first = HUGE_VAL;
  for (const double root : {2 * way / sum, -sum / acceleration}) {
    if (root > negligible) first = std::min(first, root);
  }
  return std::isfinite(first) ? first : impossible;
}

// Any three of time, distance, the two rates and the acceleration give the other two.
void add_ramp_rules(std::vector<Rule>& rules, const Ramp& ramp) {
  const Property t = prop::duration, d = ramp.difference, a = ramp.acceleration;
  const Property u = ramp.start_rate, v = ramp.end_rate;
  const auto add = [&](Property gives, Mask needs, Rule::Rank rank, auto answer) {
    rules.push_back({gives, needs, rank, answer});
  };
  add(v, mask_of(u, a, t), constraint, [=](const Segment& s) { return s(u) + s(a) * s(t); });
  add(u, mask_of(v, a, t), inverse, [=](const Segment& s) { return s(v) - s(a) * s(t); });
  add(a, mask_of(u, v, t), inverse, [=](const Segment& s) { return ratio(s(v) - s(u), s(t)); });
  add(t, mask_of(u, v, a), special, [=](const Segment& s) {
    const bool is_steady = std::abs(s(a)) <= negligible;
    return is_steady && std::abs(s(v) - s(u)) > 1e-3 ? impossible : ratio(s(v) - s(u), s(a));
  });
  add(d, mask_of(u, v, t), constraint, [=](const Segment& s) { return (s(u) + s(v)) * s(t) / 2; });
  add(t, mask_of(u, v, d), inverse, [=](const Segment& s) { return ratio(2 * s(d), s(u) + s(v)); });
  add(u, mask_of(v, d, t), inverse,
      [=](const Segment& s) { return ratio(2 * s(d) - s(v) * s(t), s(t)); });
  add(v, mask_of(u, d, t), inverse,
      [=](const Segment& s) { return ratio(2 * s(d) - s(u) * s(t), s(t)); });
  add(u, mask_of(a, d, t), inverse,
      [=](const Segment& s) { return ratio(s(d) - s(a) * s(t) * s(t) / 2, s(t)); });
  add(t, mask_of(u, a, d), least,
      [=](const Segment& s) { return time_to_cover(s(d), s(u), s(a)); });
  add(t, mask_of(v, a, d), least,
      [=](const Segment& s) { return time_to_cover(s(d), s(v), -s(a)); });
  add(v, mask_of(u, a), special,
      [=](const Segment& s) { return s(a) == 0 ? RuleResult(s(u)) : std::nullopt; });
  add(u, mask_of(v, a), special,
      [=](const Segment& s) { return s(a) == 0 ? RuleResult(s(v)) : std::nullopt; });
}

RuleSet make_rule_set(SegmentKind kind) {
  RuleSet rule_set;
  std::vector<Rule>& rules = rule_set.rules;
  add_sum_rules(rules, prop::starttime, prop::endtime, prop::duration);
  add_ramp_rules(rules, prop::travel);
  if (is_path(kind)) {
    add_path_rules(rules, kind);
    for (const Ramp& ramp : prop::rotations) {
      add_sum_rules(rules, ramp.start, ramp.end, ramp.difference);
      add_ramp_rules(rules, ramp);
    }
  } else {
    add_sum_rules(rules, prop::travel.start, prop::travel.end, prop::travel.difference);
  }
  for (std::uint32_t index = 0; index < rules.size(); ++index) {
    if (rules[index].rank >= least) {
      rule_set.guesses.push_back(index);
    } else {
      for_each_property(rules[index].needs,
                        [&](Property need) { rule_set.by_input.at(need).push_back(index); });
    }
  }
  return rule_set;
}

}  // namespace

const RuleSet& rules_of(SegmentKind kind) {
  static const std::array rule_sets{
      make_rule_set(SegmentKind::linear), make_rule_set(SegmentKind::accelerated),
      make_rule_set(SegmentKind::straight), make_rule_set(SegmentKind::circle)};
  return rule_sets.at(static_cast<std::size_t>(kind));
}

}  // namespace animac::adl
