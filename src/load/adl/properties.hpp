#pragma once

#include <bit>
#include <cstdint>

#include "load/adl/language/expression.hpp"

namespace animac::adl {

enum class SegmentKind { linear, accelerated, straight, circle };

inline constexpr auto segment_words =
    std::to_array<std::string_view>({"linear", "accelerated", "straight", "circle"});

constexpr bool is_path(SegmentKind kind) noexcept { return kind >= SegmentKind::straight; }
constexpr std::string_view word_for(SegmentKind kind) {
  return segment_words.at(static_cast<std::size_t>(kind));
}

using Property = int;

// The six properties of a quantity with constant acceleration.
struct Ramp {
  constexpr explicit Ramp(Property first) noexcept
      : start(first),
        end(first + 1),
        difference(first + 2),
        start_rate(first + 3),
        end_rate(first + 4),
        acceleration(first + 5) {}

  Property start, end, difference, start_rate, end_rate, acceleration;
};

namespace prop {

inline constexpr Property starttime = 0, endtime = 1, duration = 2;
inline constexpr Ramp travel(3);  // a change's value, or distance along a path
inline constexpr Property length = travel.difference;
inline constexpr Property startpos = 9, endpos = 10, center = 11;
inline constexpr Property startdir = 12, enddir = 13, normal = 14, startup = 15, endup = 16;
inline constexpr Property radius = 17, angle = 18, up_roll = 19;
inline constexpr std::array rotations{Ramp(20), Ramp(26), Ramp(32)};  // roll, horizontal, vertical
inline constexpr Property count = 38;

}  // namespace prop

constexpr bool is_vector(Property p) noexcept { return p >= prop::startpos && p <= prop::endup; }
constexpr bool is_direction(Property p) noexcept { return p >= prop::startdir && p <= prop::endup; }

// A set of properties, a bit for each.
using Mask = std::uint64_t;

constexpr Mask mask_of(auto... properties) noexcept { return ((Mask{1} << properties) | ...); }

void for_each_property(Mask mask, const auto& visit) {
  for (; mask != 0; mask &= mask - 1) visit(Property{std::countr_zero(mask)});
}

// Empty for one that this kind does not have.
const std::string& name_of(SegmentKind kind, Property property);
std::optional<Property> find_property(SegmentKind kind, std::string_view name);
std::vector<std::string> names_of(SegmentKind kind, Mask mask = ~Mask{0});

// Where a property's value came from.
struct Origin {
  enum class Kind : std::uint8_t { written, rule, before, after, defaulted };

  Kind kind = Kind::defaulted;
  std::uint32_t index = 0;  // of the formula, the rule, or the neighbour's property
};

// An interval of time, and what is known of it so far.
struct Segment {
  SegmentKind kind;
  std::size_t component;
  std::string name;
  ScriptLocation location;

  Mask known = 0;
  Mask used = 0;                             // those that the rules have seen
  Mask pending = 0;                          // written, but with an unresolved reference
  std::array<Vector, prop::count> values{};  // a scalar is in x
  std::array<Origin, prop::count> origins{};

  bool knows(auto... properties) const noexcept { return (mask_of(properties...) & ~known) == 0; }
  double operator()(Property scalar) const noexcept { return values[scalar].x; }
  const Vector& operator[](Property vector) const noexcept { return values[vector]; }
};

std::string value_text(Property property, const Vector& value);

}  // namespace animac::adl
