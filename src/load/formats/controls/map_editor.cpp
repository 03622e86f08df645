#include "load/formats/controls/map_editor.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "load/formats/controls/control_reader.hpp"
#include "load/formats/controls/knob_reader.hpp"

namespace animac {
namespace {

std::string format_range(float first, float last) {
  return fmt::format("[{:.6g}, {:.6g}]", first + 0.0F, last + 0.0F);
}

std::string format_takeover(Takeover takeover) {
  return toml_quoted(takeovers[static_cast<std::size_t>(takeover)]);
}

int strips_in(const TomlNode& root) {
  const TomlNode* strips = TomlText::find(root, "strips");
  return strips != nullptr ? static_cast<int>(strips->number) : default_strips;
}

}  // namespace

std::string table_text(const Control& control, const Rig& rig, int strips) {
  const auto text_of = [](const std::vector<TomlField>& fields) {
    return fmt::format("{}\n", fmt::join(lines_of(fields), "\n"));
  };
  if (!control.file) {
    return knob_text(control) + text_of({{"target", toml_quoted(rig.params().path(control.target))},
                                         {"range", format_range(control.first, control.last)},
                                         {control.blend == Blend::add ? "add" : "multiply", "true"},
                                         {"takeover", format_takeover(control.takeover)}});
  }
  const TomlNode root = parse_toml(control.file->text, control.file->name);
  std::vector<TomlField> fields = fields_of(items_of(root, "control")[control.table]);
  // A controller's own map is for its port alone, without saying so.
  std::erase_if(fields,
                [](const TomlField& field) { return field.key == "alone" || field.key == "port"; });
  if (!control.port.empty()) fields.push_back({"port", toml_quoted(control.port)});
  std::string text = text_of(fields);
  if (text.find("#strip") != std::string::npos && strips_in(root) != strips)
    throw Error({control.file->name}, "this map's banks are of another size",
                "learn the knob afresh, or change that file");
  return text;
}

int MapEditor::strips() const { return strips_in(toml_.root()); }

void MapEditor::change(std::size_t table, const Control& control, const ControlChange& change) {
  std::vector<TomlField> fields;
  if (change.range) fields.push_back({"range", format_range(change.range->min, change.range->max)});
  if (change.reverses) {
    // An encoder with a range would no longer go round for ever.
    const bool goes_by_step =
        control.is_encoder() &&
        (control.endless ||
         TomlText::find(items_of(toml_.root(), "control")[table], "step") != nullptr);
    fields.push_back(goes_by_step ? TomlField{"step", fmt::format("{:.6g}", -control.step)}
                                  : TomlField{"range", format_range(control.last, control.first)});
  }
  if (change.curve)
    fields.push_back({"curve", *change.curve == 1 ? "" : format_rounded(*change.curve, 100)});
  if (change.takeover) fields.push_back({"takeover", format_takeover(*change.takeover)});
  set_fields(toml_, "control", table, fields);
}

// The next table may have been alone only by following this one.
void MapEditor::remove(std::size_t table) {
  const TomlNode* alone = TomlText::find(items_of(toml_.root(), "control")[table], "alone");
  if (alone != nullptr && alone->number != 0 && table + 1 < tables())
    set_fields(toml_, "control", table + 1, std::array{TomlField{"alone", "true"}});
  toml_.remove(*TomlText::find(toml_.root(), "control"), items_of(toml_.root(), "control")[table]);
}

}  // namespace animac
