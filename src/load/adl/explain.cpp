#include "load/adl/explain.hpp"

#include <fmt/format.h>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "load/adl/solve/rules.hpp"

namespace animac::adl {
namespace {

std::string origin_text(const Script& script, std::size_t index, Property property) {
  const Segment& segment = script.segments[index];
  const auto [kind, source] = segment.origins.at(property);
  if (kind == Origin::Kind::defaulted) return "default";
  if (kind == Origin::Kind::written) {
    const Formula& formula = script.formulas[source];
    std::vector<std::string> references;
    for (const Expression::Step& step : formula.value.steps()) {
      if (const auto* reference = std::get_if<Reference>(&step.action))
        references.push_back(printable(reference->text()));
    }
    return fmt::format("given on line {}{}{}", formula.location.line,
                       references.empty() ? "" : ", by reference to ", listed(references, "and"));
  }
  if (kind == Origin::Kind::rule) {
    const Rule& rule = rules_of(segment.kind).rules[source];
    Mask needs = rule.needs;
    if (segment.kind == SegmentKind::linear && (needs & mask_of(prop::travel.end_rate)) != 0)
      needs |= mask_of(prop::travel.start_rate);
    const std::vector<std::string> names = names_of(segment.kind, needs & ~mask_of(property));
    if (names.empty())
      return origin_text(script, index, prop::travel.end_rate);  // a slope, by its other name
    return fmt::format("worked out from {}{}", listed(names, "and"),
                       rule.rank == Rule::Rank::assumption ? ", the shorter way" : "");
  }
  const Segment& donor = script.segments[kind == Origin::Kind::before ? index - 1 : index + 1];
  const std::string& name = name_of(donor.kind, static_cast<Property>(source));
  return fmt::format("neighbour: {} of the {} segment, on line {}", name.empty() ? "slope" : name,
                     kind == Origin::Kind::before ? "previous" : "next", donor.location.line);
}

}  // namespace

std::string explain(const Script& script) {
  std::string text;
  for (std::size_t index = 0; index < script.segments.size(); ++index) {
    const Segment& segment = script.segments[index];
    text += printable(fmt::format(
        "{}: {}{}{}, line {}{}", script.components[segment.component].name(),
        word_for(segment.kind), segment.name.empty() ? "" : " ", segment.name,
        segment.location.line, segment.knows(prop::duration) ? "" : ", which runs on for ever"));
    text += '\n';
    for_each_property(segment.known, [&](Property property) {
      if (const std::string& name = name_of(segment.kind, property); !name.empty())
        text += fmt::format("  {:<26} {:<30} {}\n", name, value_text(property, segment[property]),
                            origin_text(script, index, property));
    });
  }
  return text;
}

}  // namespace animac::adl
