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

bool can_be(Property property, const Vector& value) {
  if (!(glm::length(value) <= greatest_value)) return false;
  if (is_direction(property)) return glm::length(value) > negligible;
  if (property == prop::radius) return value.x > negligible;
  return (property != prop::duration && property != prop::angle) || value.x > -1e-9;
}

std::optional<Clash> obey(Segment& segment, const LawBook& book, std::uint32_t index) {
  const Law& law = book.laws[index];
  if (segment.knows(law.gives) && law.rank != Law::Rank::binding) return std::nullopt;
  const Answer answer = law.answer(segment);
  if (!answer.value) return std::nullopt;
  return settle(segment, law.gives, *answer.value, {Origin::Kind::law, index});
}

// Each law is tried once, as the last that it needs comes up.
std::optional<Clash> follow_sure_laws(Segment& segment, const LawBook& book) {
  std::optional<Clash> clash;
  while (!clash && segment.known != segment.used) {
    each_in(segment.known & ~segment.used, [&](Property fresh) {
      segment.used |= mask_of(fresh);
      for (const std::uint32_t index : book.needing.at(fresh)) {
        if (!clash && (book.laws[index].needs & ~segment.used) == 0)
          clash = obey(segment, book, index);
      }
    });
  }
  return clash;
}

}  // namespace

std::optional<Clash> settle(Segment& segment, Property property, Vector value, Origin origin) {
  if (!can_be(property, value)) return Clash{property, value, origin};
  if (is_direction(property)) value = glm::normalize(value);
  if (segment.knows(property)) {
    if (glm::distance(segment[property], value) <= tolerance_for(segment, property))
      return std::nullopt;
    return Clash{property, value, origin};
  }
  segment.known |= mask_of(property);
  segment.values.at(property) = value;
  segment.origins.at(property) = origin;
  return std::nullopt;
}

std::optional<Clash> deduce(Segment& segment, Law::Rank boldest) {
  const LawBook& book = laws_of(segment.kind);
  do {  // NOLINT(*-avoid-do-while)
    if (auto clash = follow_sure_laws(segment, book)) return clash;
    const Mask taken = promised(segment);
    for (const std::uint32_t index : book.guesses) {
      const Law& law = book.laws[index];
      if (law.rank > boldest || (law.needs & ~segment.known) != 0 ||
          (taken & mask_of(law.gives)) != 0)
        continue;
      if (auto clash = obey(segment, book, index)) return clash;
      if (segment.known != segment.used) break;
    }
  } while (segment.known != segment.used);
  return std::nullopt;
}

Mask following_from(SegmentKind kind, Mask given) {
  for (Mask before = 0; before != given;) {
    before = given;
    for (const Law& law : laws_of(kind).laws) {
      if (law.rank <= Law::Rank::inverse && (law.needs & ~given) == 0) given |= mask_of(law.gives);
    }
  }
  return given;
}

}  // namespace animac::adl
