#include "load/adl/solve/errors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <glm/geometric.hpp>
#include <map>
#include <set>

#include "core/base/message_format.hpp"

namespace animac::adl {
namespace {

// What a value rests on in the end: the nearest few formulas, and defaults.
struct Grounds {
  std::vector<std::size_t> formulas;
  std::vector<std::string> defaults;
};

void trace(const Script& script, std::size_t index, Property property, Origin origin,
           Grounds& grounds) {
  constexpr std::size_t enough = 5;
  struct Lead {
    std::size_t segment;
    Property property;
    Origin origin;
  };
  std::deque<Lead> leads{{index, property, origin}};
  std::set<std::pair<std::size_t, Property>> seen;
  const auto follow = [&](std::size_t segment, Property next) {
    if (seen.emplace(segment, next).second)
      leads.push_back({segment, next, script.segments[segment].origins.at(next)});
  };
  for (const std::size_t most = grounds.formulas.size() + enough;
       !leads.empty() && grounds.formulas.size() < most; leads.pop_front()) {
    const Lead lead = leads.front();
    const Segment& segment = script.segments[lead.segment];
    const std::uint32_t source = lead.origin.index;
    if (lead.origin.kind == Origin::Kind::written) {
      if (std::ranges::count(grounds.formulas, source) == 0) grounds.formulas.push_back(source);
    } else if (lead.origin.kind == Origin::Kind::law) {
      each_in(laws_of(segment.kind).laws[source].needs,
              [&](Property need) { follow(lead.segment, need); });
    } else if (lead.origin.kind != Origin::Kind::usual) {
      follow(lead.origin.kind == Origin::Kind::before ? lead.segment - 1 : lead.segment + 1,
             static_cast<Property>(source));
    } else if (const std::string& name = name_of(segment.kind, lead.property); !name.empty()) {
      if (std::ranges::count(grounds.defaults, "the default " + name) == 0)
        grounds.defaults.push_back("the default " + name);
    }
  }
}

const std::string& name_in(const Script& script, const Formula& formula) {
  return name_of(script.segments[formula.segment].kind, formula.property);
}

std::string cited(const Script& script, const Formula& formula) {
  return fmt::format("{} on line {}", name_in(script, formula), formula.spot.line);
}

[[noreturn]] void refuse_grounds(const Script& script, const Segment& segment, Grounds grounds,
                                 const std::string& why) {
  if (grounds.formulas.empty()) segment.spot.fail(why, "say more of this segment");
  std::ranges::sort(grounds.formulas);
  const Formula& last = script.formulas[grounds.formulas.back()];
  grounds.formulas.pop_back();
  std::vector<std::string> others;
  others.reserve(grounds.formulas.size() + grounds.defaults.size());
  for (const std::size_t other : grounds.formulas)
    others.push_back(cited(script, script.formulas[other]));
  others.insert(others.end(), grounds.defaults.begin(), grounds.defaults.end());
  if (others.empty()) last.spot.fail(why, "change it");
  last.spot.fail(
      fmt::format("{} contradicts {}: {}", cited(script, last), listed(others, "and"), why),
      "change one of them, or leave it out");
}

[[noreturn]] void refuse_value(const Formula& formula, const std::string& name,
                               const Vector& value) {
  if (!(glm::length(value) <= greatest_value))
    formula.spot.fail(fmt::format("{} is over {:g}, or not a number", name, greatest_value),
                      "look for a division by zero, or the root of a negative");
  formula.spot.fail(fmt::format("{} cannot be {}", name, value_text(formula.property, value)),
                    is_direction(formula.property) ? "give a vector that points somewhere"
                    : formula.property == prop::angle
                        ? "to bend the other way, turn the normal round"
                        : "give more than 0");
}

Mask needed_of(const Segment& segment, bool is_last) {
  using namespace prop;
  // With no end it runs on, unless it is to get somewhere.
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

[[noreturn]] void refuse_open(const Script& script, const Segment& segment, Mask needed) {
  // The up vector and the rotations are mostly open only because something else is.
  const Mask lesser = mask_of(prop::startup, prop::endup) | ~(mask_of(prop::up_roll) - 1);
  Mask open = needed & ~segment.known;
  if ((open & ~lesser) != 0) open &= ~lesser;
  Mask enough = 0;
  each_in(~segment.known & (mask_of(prop::count) - 1), [&](Property one) {
    if ((open & ~following_from(segment.kind, segment.known | mask_of(one))) == 0)
      enough |= mask_of(one);
  });
  if ((open & lesser) == 0) enough &= ~lesser;
  const Component& component = script.components[segment.component];
  if (&segment == &script.segments[component.first] && (open & mask_of(prop::startpos)) != 0)
    segment.spot.fail(fmt::format("startpos is missing, and its default {} does not fit this {}",
                                  to_text(component.rest), word_for(segment.kind)),
                      "give one that does");
  const std::vector<std::string> missing = names_of(segment.kind, open),
                                 cures = names_of(segment.kind, enough);
  segment.spot.fail(
      fmt::format("too little is known of this {} of {}: {} {} missing", word_for(segment.kind),
                  in_quotes(component.name()), listed(missing, "and"),
                  missing.size() == 1 ? "is" : "are"),
      cures.empty() ? "give those, or what they follow from" : "give " + listed(cures, "or"));
}

}  // namespace

void refuse_clash(const Script& script, std::size_t index, const Clash& clash) {
  const Segment& segment = script.segments[index];
  const Property property = clash.property;
  const bool has_name = !name_of(segment.kind, property).empty();
  const std::string name = has_name ? name_of(segment.kind, property) : "slope";
  if (clash.origin.kind == Origin::Kind::written && !segment.knows(property))
    refuse_value(script.formulas[clash.origin.index], name, clash.value);

  Grounds grounds;
  trace(script, index, property, clash.origin, grounds);
  if (segment.knows(property))
    trace(script, index, property, segment.origins.at(property), grounds);
  const std::string whose =
      fmt::format("the {} on line {}", word_for(segment.kind), segment.spot.line);
  const std::string value = value_text(property, clash.value);
  refuse_grounds(script, segment, grounds,
                 std::isnan(clash.value.x) ? fmt::format("no {} can fit {}", name, whose)
                 : segment.knows(property)
                     ? fmt::format("the {} of {} would be both {} and {}", name, whose,
                                   value_text(property, segment[property]), value)
                     : fmt::format("the {} of {} would be {}", name, whose, value));
}

// It follows what waits for what, until that comes round or reaches something that is plain open.
void refuse_waiting(const Script& script, std::size_t formula) {
  std::map<std::pair<std::size_t, Property>, std::size_t> waiting;
  for (std::size_t index = 0; const Formula& each : script.formulas) {
    if ((script.segments[each.segment].awaited & mask_of(each.property)) != 0)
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
      script.formulas[formula].spot.fail(
          fmt::format("this needs the {} of the {} on line {}, which is open", lacked,
                      word_for(segment.kind), segment.spot.line),
          "give that segment an end");
    }
    formula = next->second;
  }
  chain.erase(chain.begin(), std::ranges::find(chain, formula));
  std::vector<std::string> links;
  for (const std::size_t link : std::span(chain).first(std::min<std::size_t>(chain.size(), 8)))
    links.push_back(cited(script, script.formulas[link]));
  if (chain.size() > links.size())
    links.push_back(fmt::format("{} more", chain.size() - links.size()));
  script.formulas[formula].spot.fail(
      fmt::format("circular reference: {} {}", listed(links, "and"),
                  chain.size() > 1 ? "wait for one another"
                                   : "needs a value that would follow only from itself"),
      "write one of those values out");
}

void check_playable(const Script& script, const Component& component) {
  for (std::size_t index = component.first; index < component.end; ++index) {
    const Segment& segment = script.segments[index];
    const Mask needed = needed_of(segment, index + 1 == component.end);
    if ((needed & ~segment.known) != 0) refuse_open(script, segment, needed);
    if (index == component.first) continue;

    const Segment& before = script.segments[index - 1];
    if (segment(prop::starttime) >=
        std::max(before(prop::endtime) - 1e-3, before(prop::starttime) - 1e-8))
      continue;
    Grounds grounds;
    trace(script, index - 1, prop::endtime, before.origins[prop::endtime], grounds);
    trace(script, index, prop::starttime, segment.origins[prop::starttime], grounds);
    refuse_grounds(
        script, segment, grounds,
        fmt::format("the {} on line {} would start at {} s, but the one before it ends at {} s",
                    word_for(segment.kind), segment.spot.line, to_text(segment(prop::starttime)),
                    to_text(before(prop::endtime))));
  }
}

}  // namespace animac::adl
