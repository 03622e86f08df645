#include "formats/map_file.hpp"

#include <fmt/core.h>

#include <array>

#include "formats/wording.hpp"

namespace animac {
namespace {

constexpr double max_smooth_s = 60;

// Says whether the table names some other source than a control change.
bool refuse_other_sources(const TomlValue& table) {
  bool found = false;
  for (const std::string_view key : {"nrpn", "note", "bend", "pressure", "input"}) {
    found |= table.has(key);
    table.refuse(key, fmt::format("this version cannot play a control by {}", key),
                 "use a knob that sends a control change, and give its cc");
  }
  return found;
}

void refuse_other_knobs(const TomlValue& table) {
  for (const std::string_view key : {"encoder", "step"}) {
    table.refuse(key, "this version cannot read endless encoders",
                 fmt::format("set the knob to send positions, and remove {}", key));
  }

  const TomlValue bits = table["bits"];
  if (const auto count = bits.number(); count == 14) {
    bits.fault("this version cannot read 14-bit controls", "use bits = 7");
  } else if (count && count != 7) {
    bits.fault(fmt::format("bits cannot be {}", *count), "use bits = 7");
  }

  constexpr auto takeovers = std::to_array<std::string_view>({"jump", "pickup", "scale"});
  const TomlValue takeover = table["takeover"];
  if (const std::size_t index = takeover.choice(takeovers).value_or(0); index > 0) {
    takeover.fault("this version cannot take over by " + in_quotes(takeovers.at(index)),
                   "use takeover = \"jump\"");
  }
}

// The two ends of a `range`, or none if it is absent or misshapen.
std::vector<TomlValue> read_ends(const TomlValue& range) {
  std::vector<TomlValue> ends = range.list();
  if (range.type() == TomlValue::Type::list && ends.size() != 2) {
    range.fault("a range has two ends", "write it like [0, 180]");
    ends.clear();
  }
  for (const TomlValue& end : ends) {
    if (end.type() != TomlValue::Type::text && end.type() != TomlValue::Type::boolean) end.number();
  }
  return ends;
}

// What the knob gives at 0 and at 127.
std::array<float, 2> outputs(const std::vector<TomlValue>& ends, const ParamSpec& row,
                             Blend blend) {
  if (ends.empty()) {
    const float half = (row.travel.max - row.travel.min) / 2;
    return blend == Blend::add ? std::array{-half, half}
                               : std::array{row.travel.min, row.travel.max};
  }
  const auto output = [&](const TomlValue& end) {
    const bool is_number = end.type() == TomlValue::Type::number;
    const auto value = blend == Blend::add ? end.number(-spec::vast, spec::vast)
                       : is_number         ? end.number(row.limits.min, row.limits.max)
                                           : read_param(end, row);
    return static_cast<float>(value.value_or(0));
  };
  return {output(ends[0]), output(ends[1])};
}

}  // namespace

std::vector<Control> read_controls(const TomlValue& root, const ParamTable& params,
                                   TargetReader& targets) {
  std::vector<Control> controls;
  for (const TomlValue& table : root["control"].tables()) {
    Control control;
    const TomlValue cc = refuse_other_sources(table) ? table["cc"] : table.required("cc", "16");
    control.knob.cc = cc.integer(0, 127).value_or(0);
    if (const auto channel = table["channel"].integer(1, 16)) {
      control.knob.channels = only_channel(*channel);
    }
    const std::vector<ParamId> ids = targets.read(table.required("target", "\"camera.yaw\""));
    const std::vector<TomlValue> ends = read_ends(table["range"]);
    if (table["add"].boolean().value_or(false)) control.blend = Blend::add;
    control.smooth_s =
        static_cast<float>(table["smooth"].number(0, max_smooth_s).value_or(control.smooth_s));
    refuse_other_knobs(table);

    for (const ParamId id : ids) {
      const auto [first, last] = outputs(ends, params.spec(id), control.blend);
      control.target = id;
      control.first = first;
      control.last = last;
      controls.push_back(control);
    }
  }
  return controls;
}

MapFile read_map(TomlFile& file, const ParamTable& params) {
  file.root().refuse("bone", "a map holds only [[control]] tables, and this has bones",
                     "give it as the rig");
  MapFile map;
  TargetReader targets(params, &map.warnings);
  map.controls = read_controls(file.root(), params, targets);
  file.finish();
  return map;
}

}  // namespace animac
