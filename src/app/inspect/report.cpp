#include "app/inspect/report.hpp"

#include <fmt/format.h>

#include "core/rig/pose.hpp"
#include "media/csv.hpp"

namespace animac {
namespace {

std::string csv_point(const glm::dvec3& point) {
  return fmt::format("{},{},{}", csv_number(point.x), csv_number(point.y), csv_number(point.z));
}

std::string_view name_of(Unit unit) {
  switch (unit) {
    case Unit::length:
      return "length";
    case Unit::ratio:
      return "ratio";
    case Unit::degrees:
      return "degrees";
    case Unit::hertz:
      return "Hz";
    case Unit::turns:
      return "turns";
    case Unit::seconds:
      return "s";
    case Unit::beats:
      return "beats";
    case Unit::none:
      break;
  }
  return "";
}

std::string span_of(Range range) { return fmt::format("{} to {}", range.min, range.max); }

std::string allowed(const ParamSpec& row) {
  std::string words = fmt::format("`{}`", fmt::join(row.words, "`, `"));
  if (row.kind == Kind::choice) return words;
  if (row.wrap == Wrap::positive) return "any; wraps to [0, 360)";
  if (row.wrap == Wrap::centred) return "any; wraps to (-180, 180]";
  if (row.limits.min <= -spec::vast) return "any";
  if (row.limits.max >= spec::vast) return fmt::format("{} or more", row.limits.min);
  return span_of(row.limits) + (row.words.empty() ? "" : ", or " + words);
}

// The shortest form, such as 0.1, since this is for people to read.
std::string default_of(const ParamSpec& row) {
  return row.words.empty() ? fmt::format("{}", row.default_value) : row.format(row.default_value);
}

std::string reference_table(std::string_view title, std::span<const ParamSpec> rows) {
  std::string table = fmt::format(
      "\n## {}\n\n| Path | Meaning | Unit | Default | May be | Knob |\n|---|---|---|---|---|---|\n",
      title);
  for (const ParamSpec& row : rows) {
    std::string path(row.path);
    if (const auto star = path.find('*'); star != std::string::npos) path.replace(star, 1, "NAME");
    table += fmt::format("| `{}` | {} | {} | `{}` | {} | {} |\n", path, row.about,
                         name_of(row.unit), default_of(row), allowed(row), span_of(row.travel));
  }
  return table;
}

}  // namespace

std::string pose_csv(const Rig& rig, const Values& values) {
  const std::vector<PosedBone> posed = pose(rig, values);
  std::string csv = "bone,x0,y0,z0,x1,y1,z1\n";
  for (std::size_t i = 0; i < posed.size(); ++i) {
    csv += fmt::format("{},{},{}\n", csv_text(rig.bones()[i].name),
                       csv_point(posed[i].start.position), csv_point(posed[i].end.position));
  }
  return csv;
}

std::string params_csv(const Rig& rig, const Values& values) {
  const ParamTable& params = rig.params();
  std::string csv = "path,value\n";
  for (ParamId id = 0; id < values.size(); ++id) {
    csv += fmt::format("{},{}\n", csv_text(params.path(id)), params.spec(id).format(values[id]));
  }
  return csv;
}

std::string params_reference() {
  std::string page = R"(# Values

<!-- Made by `animac params --reference > docs/values.md`, from src/core/rig/param_spec.hpp. -->

Each value can be written in a [rig](rigs.md), changed with `--set PATH=VALUE`, and named as the
target of a control, an oscillator or a follower. With slashes for its dots it is an
[OSC address](performing.md#osc). `animac params RIG` lists those of one rig.

At `camera.zoom = 1` the screen spans lengths from -1 to 1. *Knob* is what a control spans when it
has no `range`. To a control or an oscillator, the words of a choice count 0, 1, 2.
)" + reference_table("The whole rig", spec::rig_rows);
  for (const std::span<const ParamSpec> rows : spec::families)
    page += reference_table(fmt::format("Each {}", rows.front().group()), rows);
  return page;
}

}  // namespace animac
