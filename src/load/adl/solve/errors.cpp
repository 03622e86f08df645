#include "load/adl/solve/errors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <glm/geometric.hpp>
#include <map>
#include <set>

#include "core/base/message_format.hpp"

namespace animac::adl {
namespace {

// What a value ultimately depends on: the nearest few formulas, and defaults.
struct Causes {
  std::vector<std::size_t> formulas;
  std::vector<std::string> defaults;
};

void collect_causes(const Script& script, std::size_t index, Property property, Origin origin,
                    Causes& causes) {
  constexpr std::size_t enough = 5;
  struct Dependency {
    std::size_t segment;
    Property property;
    Origin origin;
  };
  std::deque<Dependency> queue{{index, property, origin}};
  std::set<std::pair<std::size_t, Property>> seen;
  const auto follow = [&](std::size_t segment, Property next) {
    if (seen.emplace(segment, next).second)
      queue.push_back({segment, next, script.segments[segment].origins.at(next)});
  };
  for (const std::size_t most = causes.formulas.size() + enough;
       !queue.empty() && causes.formulas.size() < most; queue.pop_front()) {
    const Dependency dependency = queue.front();
    const Segment& segment = script.segments[dependency.segment];
    const std::uint32_t source = dependency.origin.index;
    if (dependency.origin.kind == Origin::Kind::written) {
      if (std::ranges::count(causes.formulas, source) == 0) causes.formulas.push_back(source);
    } else if (dependency.origin.kind == Origin::Kind::rule) {
      for_each_property(rules_of(segment.kind).rules[source].needs,
                        [&](Property need) { follow(dependency.segment, need); });
    } else if (dependency.origin.kind != Origin::Kind::defaulted) {
      follow(dependency.origin.kind == Origin::Kind::before ? dependency.segment - 1
                                                            : dependency.segment + 1,
             static_cast<Property>(source));
    } else if (const std::string& name = name_of(segment.kind, dependency.property);
               !name.empty()) {
      if (std::ranges::count(causes.defaults, "the default " + name) == 0)
        causes.defaults.push_back("the default " + name);
    }
  }
}

const std::string& name_in(const Script& script, const Formula& formula) {
  return name_of(script.segments[formula.segment].kind, formula.property);
}

std::string describe_formula(const Script& script, const Formula& formula) {
  return fmt::format("{} on line {}", name_in(script, formula), formula.location.line);
}

[[noreturn]] void fail_with_causes(const Script& script, const Segment& segment, Causes causes,
                                   const std::string& why) {
  if (causes.formulas.empty()) segment.location.fail(why, "say more of this segment");
  std::ranges::sort(causes.formulas);
  const Formula& last = script.formulas[causes.formulas.back()];
  causes.formulas.pop_back();
  std::vector<std::string> others;
  others.reserve(causes.formulas.size() + causes.defaults.size());
  for (const std::size_t other : causes.formulas)
    others.push_back(describe_formula(script, script.formulas[other]));
  others.insert(others.end(), causes.defaults.begin(), causes.defaults.end());
  if (others.empty()) last.location.fail(why, "change it");
  last.location.fail(fmt::format("{} contradicts {}: {}", describe_formula(script, last),
                                 listed(others, "and"), why),
                     "change one of them, or leave it out");
}

[[noreturn]] void fail_invalid_value(const Formula& formula, const std::string& name,
                                     const Vector& value) {
  if (!(glm::length(value) <= max_magnitude))
    formula.location.fail(fmt::format("{} is over {:g}, or not a number", name, max_magnitude),
                          "look for a division by zero, or the root of a negative");
  formula.location.fail(fmt::format("{} cannot be {}", name, value_text(formula.property, value)),
                        is_direction(formula.property) ? "give a vector that points somewhere"
                        : formula.property == prop::angle
                            ? "to bend the other way, turn the normal round"
                            : "give more than 0");
}

Mask needed_of(const Segment& segment, bool is_last) {
  using namespace prop;
  // A last segment with no end runs for ever, unless it has a destination.
  const bool is_endless = is_last && !segment.knows(duration) && !segment.knows(length) &&
                          !segment.knows(endpos) && !segment.knows(travel.end) &&
                          segment(up_roll) == 0;
  const bool is_cut = segment.knows(duration) && segment(duration) <= negligible;
  Mask needed = mask_of(starttime) | (is_endless ? 0 : mask_of(duration));
  const auto need = [&](const Ramp& ramp) {
    if (!is_endless) needed |= mask_of(ramp.difference);
    if (!is_cut) needed |= mask_of(ramp.start_rate, ramp.acceleration);
  };
  need(travel);
  if (!is_path(segment.kind)) return needed | mask_of(travel.start);
  std::ranges::for_each(rotations, need);
  needed |= mask_of(startpos, startdir, startup, rotations[0].start, rotations[1].start,
                    rotations[2].start);
  return needed | (segment.kind == SegmentKind::circle ? mask_of(normal, radius) : 0);
}

[[noreturn]] void fail_underdetermined(const Script& script, const Segment& segment, Mask needed) {
  // The up vector and the rotations are usually unknown only because something else is.
  const Mask lesser = mask_of(prop::startup, prop::endup) | ~(mask_of(prop::up_roll) - 1);
  Mask open = needed & ~segment.known;
  if ((open & ~lesser) != 0) open &= ~lesser;
  Mask enough = 0;
  for_each_property(~segment.known & (mask_of(prop::count) - 1), [&](Property one) {
    if ((open & ~derivable_from(segment.kind, segment.known | mask_of(one))) == 0)
      enough |= mask_of(one);
  });
  if ((open & lesser) == 0) enough &= ~lesser;
  const Component& component = script.components[segment.component];
  if (&segment == &script.segments[component.first] && (open & mask_of(prop::startpos)) != 0)
    segment.location.fail(
        fmt::format("startpos is missing, and its default {} does not fit this {}",
                    to_text(component.rest), word_for(segment.kind)),
        "give one that does");
  const std::vector<std::string> missing = names_of(segment.kind, open),
                                 remedies = names_of(segment.kind, enough);
  segment.location.fail(
      fmt::format("too little is known of this {} of {}: {} {} missing", word_for(segment.kind),
                  in_quotes(component.name()), listed(missing, "and"),
                  missing.size() == 1 ? "is" : "are"),
      remedies.empty() ? "give those, or what they follow from" : "give " + listed(remedies, "or"));
}

}  // namespace

void fail_conflict(const Script& script, std::size_t index, const Conflict& conflict) {
  const Segment& segment = script.segments[index];
  const Property property = conflict.property;
  const bool has_name = !name_of(segment.kind, property).empty();
  const std::string name = has_name ? name_of(segment.kind, property) : "slope";
  if (conflict.origin.kind == Origin::Kind::written && !segment.knows(property))
    fail_invalid_value(script.formulas[conflict.origin.index], name, conflict.value);

  Causes causes;
  collect_causes(script, index, property, conflict.origin, causes);
  if (segment.knows(property))
    collect_causes(script, index, property, segment.origins.at(property), causes);
  const std::string whose =
      fmt::format("the {} on line {}", word_for(segment.kind), segment.location.line);
  const std::string value = value_text(property, conflict.value);
  fail_with_causes(script, segment, causes,
                   std::isnan(conflict.value.x) ? fmt::format("no {} can fit {}", name, whose)
                   : segment.knows(property)
                       ? fmt::format("the {} of {} would be both {} and {}", name, whose,
                                     value_text(property, segment[property]), value)
                       : fmt::format("the {} of {} would be {}", name, whose, value));
}

// Follows the chain of dependencies until it finds a cycle or an undetermined property.
void fail_unresolved(const Script& script, std::size_t formula) {
  std::map<std::pair<std::size_t, Property>, std::size_t> waiting;
  for (std::size_t index = 0; const Formula& each : script.formulas) {
    if ((script.segments[each.segment].pending & mask_of(each.property)) != 0)
      waiting[{each.segment, each.property}] = index;
    ++index;
  }
  std::vector<std::size_t> chain;
  std::vector<bool> is_in_chain(script.formulas.size());
  while (!is_in_chain[formula]) {
    is_in_chain[chain.emplace_back(formula)] = true;
    const Source source =
        *std::ranges::find_if(script.formulas[formula].sources, [&](const Source& each) {
          const Segment& segment = script.segments[each.segment];
          return each.property ? !segment.knows(*each.property)
                               : !script.components[segment.component].curve;
        });
    const Segment& segment = script.segments[source.segment];
    const Component& component = script.components[segment.component];
    auto next = waiting.find({source.segment, source.property.value_or(prop::count)});
    if (next == waiting.end()) next = waiting.lower_bound({component.first, 0});
    if (next == waiting.end() || next->first.first >= component.end) {
      check_playable(script, component);
      const std::string lacked =
          source.property ? name_of(segment.kind, *source.property) : "whole path";
      script.formulas[formula].location.fail(
          fmt::format("this needs the {} of the {} on line {}, which is open", lacked,
                      word_for(segment.kind), segment.location.line),
          "give that segment an end");
    }
    formula = next->second;
  }
  chain.erase(chain.begin(), std::ranges::find(chain, formula));
  std::vector<std::string> links;
  for (const std::size_t link : std::span(chain).first(std::min<std::size_t>(chain.size(), 8)))
    links.push_back(describe_formula(script, script.formulas[link]));
  if (chain.size() > links.size())
    links.push_back(fmt::format("{} more", chain.size() - links.size()));
  script.formulas[formula].location.fail(
      fmt::format("circular reference: {} {}", listed(links, "and"),
                  chain.size() > 1 ? "wait for one another"
                                   : "needs a value that would follow only from itself"),
      "write one of those values out");
}

void check_playable(const Script& script, const Component& component) {
  for (std::size_t index = component.first; index < component.end; ++index) {
    const Segment& segment = script.segments[index];
    const Mask needed = needed_of(segment, index + 1 == component.end);
    if ((needed & ~segment.known) != 0) fail_underdetermined(script, segment, needed);
    if (index == component.first) continue;

    const Segment& before = script.segments[index - 1];
    if (segment(prop::starttime) >=
        std::max(before(prop::endtime) - 1e-3, before(prop::starttime) - 1e-8))
      continue;
    Causes causes;
    collect_causes(script, index - 1, prop::endtime, before.origins[prop::endtime], causes);
    collect_causes(script, index, prop::starttime, segment.origins[prop::starttime], causes);
    fail_with_causes(
        script, segment, causes,
        fmt::format("the {} on line {} would start at {} s, but the one before it ends at {} s",
                    word_for(segment.kind), segment.location.line,
                    to_text(segment(prop::starttime)), to_text(before(prop::endtime))));
  }
}

}  // namespace animac::adl
