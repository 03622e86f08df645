#include "load/adl/properties.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace animac::adl {
namespace {

using Names = std::array<std::string, prop::count>;

Names names_for(SegmentKind kind) {
  using namespace prop;
  Names names;
  const auto give = [&](Property first, std::initializer_list<std::string> run) {
    std::ranges::copy(run, names.begin() + first);
  };
  give(starttime, {"starttime", "endtime", "duration"});
  if (!is_path(kind)) {
    give(travel.start, {"startvalue", "endvalue", "difference", "slope"});
    if (kind == SegmentKind::accelerated)
      give(travel.start_rate, {"startslope", "endslope", "acceleration"});
    return names;
  }
  give(length, {"length", "startspeed", "endspeed", "acceleration"});
  give(startpos, {"startpos", "endpos"});
  give(startdir, {"startdir", "enddir"});
  give(startup, {"startup", "endup"});
  give(up_roll, {"up_roll"});
  for (std::size_t i = 0; const std::string axis : {"_roll", "_horizontal", "_vertical"}) {
    give(rotations.at(i++).start,
         {"startrot" + axis, "endrot" + axis, "diffrot" + axis, "startrotspeed" + axis,
          "endrotspeed" + axis, "rotacceleration" + axis});
  }
  if (kind == SegmentKind::circle) {
    give(center, {"center"});
    give(normal, {"normal"});
    give(radius, {"radius", "angle"});
  }
  return names;
}

const Names& all_names(SegmentKind kind) {
  static const std::array all{names_for(SegmentKind::linear), names_for(SegmentKind::accelerated),
                              names_for(SegmentKind::straight), names_for(SegmentKind::circle)};
  return all.at(static_cast<std::size_t>(kind));
}

}  // namespace

const std::string& name_of(SegmentKind kind, Property property) {
  return all_names(kind).at(property);
}

std::optional<Property> find_property(SegmentKind kind, std::string_view name) {
  const Names& names = all_names(kind);
  const auto index = std::ranges::find(names, lower_case(name)) - names.begin();
  if (name.empty() || index == prop::count) return std::nullopt;
  return static_cast<Property>(index);
}

std::vector<std::string> names_of(SegmentKind kind, Mask mask) {
  std::vector<std::string> names;
  for_each_property(mask & (mask_of(prop::count) - 1), [&](Property property) {
    if (!name_of(kind, property).empty()) names.push_back(name_of(kind, property));
  });
  return names;
}

std::string value_text(Property property, const Vector& value) {
  return is_vector(property) ? to_text(value) : to_text(value.x);
}

}  // namespace animac::adl
