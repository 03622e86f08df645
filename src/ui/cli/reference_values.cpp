#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/rig/param_spec.hpp"
#include "ui/cli/reference.hpp"

namespace animac {
namespace {

// With a space before it. A ratio needs no word.
std::string_view unit_suffix(Unit unit) {
  switch (unit) {
    case Unit::length:
      return " units";
    case Unit::degrees:
      return "°";
    case Unit::hertz:
      return " Hz";
    case Unit::turns:
      return " turns";
    case Unit::seconds:
      return " s";
    case Unit::beats:
      return " beats";
    case Unit::ratio:
    case Unit::none:
      break;
  }
  return "";
}

std::string range_text(Range range) { return fmt::format("{} to {}", range.min, range.max); }

std::string allowed_values(const ParamSpec& row) {
  std::string words = fmt::format("`{}`", fmt::join(row.words, "`, `"));
  if (row.kind == Kind::choice) return words;
  std::string knob = range_text(row.travel) + std::string(unit_suffix(row.unit));
  std::string limits = range_text(row.limits) + (row.words.empty() ? "" : ", or " + words);
  if (limits == range_text(row.travel)) return knob;
  if (row.limits.max >= spec::vast) limits = fmt::format("{} or more", row.limits.min);
  if (row.limits.min <= -spec::vast) limits = "any";
  if (row.wrap == Wrap::positive) limits = "wraps at 360";
  if (row.wrap == Wrap::centred) limits = "wraps at ±180";
  return fmt::format("{} ({})", knob, limits);
}

// All of a table row but the path.
std::string value_cells(const ParamSpec& row) {
  const std::string usual = row.words.empty() ? fmt::format("{}", row.default_value)
                                              : '`' + row.format(row.default_value) + '`';
  return fmt::format(" | {} | {} | {} |\n", row.about, usual, allowed_values(row));
}

// Neighbours that differ only in their paths share a row.
std::string value_table(std::string_view title, std::span<const ParamSpec> rows) {
  std::string table =
      fmt::format("\n### {}\n\n| Path | Meaning | Default | Range |\n|---|---|---|---|\n", title);
  std::vector<std::string> paths;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::string& path = paths.emplace_back(rows[i].path);
    if (const auto star = path.find('*'); star != std::string::npos) path.replace(star, 1, "NAME");
    const std::string cells = value_cells(rows[i]);
    if (i + 1 < rows.size() && value_cells(rows[i + 1]) == cells) continue;
    table += fmt::format("| `{}`{}", fmt::join(paths, "`, `"), cells);
    paths.clear();
  }
  return table;
}

}  // namespace

std::string values_reference() {
  std::string section = R"(## Values

You can write any of these in a [rig](rigs.md), change it with `--set PATH=VALUE`, or make it the target
of a control, an oscillator or a follower. With slashes for dots, its path is its
[OSC address](performing.md).

*Range* is what a knob covers if its control has no `range`. Where a value can go further, its limits
follow in brackets. Angles wrap to [0, 360) or to (-180, 180]. The screen spans -1 to 1 units at
`camera.zoom = 1`. To a control or an oscillator, the words of a choice count 0, 1, 2.
)" + value_table("The whole rig", spec::rig_rows);
  for (const std::span<const ParamSpec> rows : spec::families)
    section += value_table(fmt::format("Each {}", rows.front().group()), rows);
  return section;
}

}  // namespace animac
