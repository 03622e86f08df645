#include "load/formats/rig/rig_editor.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/base/utf8.hpp"

namespace animac {

std::string RigEditor::format_value(const ParamSpec& row, float value) {
  const std::string word = row.format(value);
  if (row.value_of(word)) return toml_quoted(word);
  return format_rounded(value, row.unit == Unit::degrees ? 10 : 1000);
}

RigEditor::RigEditor(std::string text, std::string file, PartSearchPaths search_paths)
    : file_(std::move(file)),
      search_paths_(std::move(search_paths)),
      toml_(std::move(text), file_) {
  reparse();
}

void RigEditor::reparse() {
  TomlFile file(text(), file_);
  contents_ = read_rig(file, search_paths_);
}

std::string RigEditor::unused_name(const std::string& preferred, std::set<std::string>& taken) {
  std::string name = preferred;
  for (int number = 2; !taken.insert(name).second; ++number)
    name = fmt::format("{}{}", preferred, number);
  return name;
}

const TomlNode& RigEditor::table_of(std::string_view kind, std::size_t index) const {
  const std::span<const TomlNode> tables = items_of(toml_.root(), kind);
  if (index >= tables.size())
    throw Error(fmt::format("this {} comes from a part", kind), "change the part in a text editor");
  return tables[index];
}

void RigEditor::set(std::span<const ParamValue> settings) {
  for (const auto [id, value] : settings) {
    const ParamSpec& row = rig().params().spec(id);
    if (row.is_note()) continue;  // played, not built
    const std::string text = format_value(row, row.constrain(value));
    if (text == format_value(row, rig().rest()[id])) continue;
    if (id < spec::rig_rows.size()) {
      toml_.set_in(row.group(), row.field(), text);
    } else {
      toml_.set(table_of(row.group(), rig().params().member_of(id)), row.field(), text);
    }
  }
  reparse();
}

bool RigEditor::owns(spec::Family family, std::size_t index) const {
  return index < items_of(toml_.root(), spec::group_of(family)).size();
}

// A member with no name is called after its place, and targets may use that.
void RigEditor::pin_names(spec::Family family, std::size_t first, std::size_t end) {
  for (std::size_t index = first; index < end && owns(family, index); ++index) {
    const TomlNode& table = table_of(spec::group_of(family), index);
    if (TomlText::find(table, "name") == nullptr)
      toml_.set(table, "name", toml_quoted(rig().params().names(family)[index]));
  }
}

std::string RigEditor::add_member(spec::Family family, std::string_view preferred_name,
                                  std::vector<TomlField> fields, std::optional<std::size_t> next) {
  constexpr std::size_t longest_name = 30;  // characters, with room for a number
  const std::vector<std::string>& names = rig().params().names(family);
  std::set<std::string> taken(names.begin(), names.end());
  std::string name =
      unused_name(std::string(first_characters(preferred_name, longest_name)), taken);
  fields.insert(fields.begin(), {"name", toml_quoted(name)});
  if (next && owns(family, *next)) {
    pin_names(family, *next, names.size());
    toml_.insert(table_of(spec::group_of(family), *next), lines_of(fields));
  } else {
    toml_.append(spec::group_of(family), {lines_of(fields)});
  }
  reparse();
  return name;
}

void RigEditor::set_member(spec::Family family, std::size_t index,
                           std::span<const TomlField> fields) {
  table_of(spec::group_of(family), index);  // throws for one from a part
  set_fields(toml_, spec::group_of(family), index, fields);
  reparse();
}

}  // namespace animac
