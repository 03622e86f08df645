#include "load/formats/rig/effect_reader.hpp"

#include <fmt/format.h>

#include "core/base/message_format.hpp"
#include "core/rig/effect_kinds.hpp"
#include "load/adl/language/formula_compiler.hpp"

namespace animac {
namespace {

constexpr std::string_view definitions_key = "let";

// One text of a formula, with the place of each character in the rig's file.
class LocatedText {
 public:
  // A number stands for itself.
  explicit LocatedText(const TomlValue& value)
      : LocatedText(value.type() == TomlValue::Type::number
                        ? fmt::format("{}", value.number().value_or(0))
                        : value.text().value_or(""),
                    value) {}

  LocatedText(std::string text, const TomlValue& where)
      : text_(std::move(text)), place_(where.place()) {
    if (text_.size() > max_formula_bytes) {
      throw Error(place_, fmt::format("this formula is over {} bytes long", max_formula_bytes),
                  "shorten it, by naming its parts with let");
    }
    for (const SourceLocation& place : where.character_places())
      locations_.push_back({&place_.file, place.line, place.column});
    if (locations_.empty()) locations_.push_back({&place_.file, place_.line, place_.column});
  }
  LocatedText(const LocatedText&) = delete;

  adl::FormulaText view() const { return {text_, locations_}; }

 private:
  std::string text_;
  SourceLocation place_;
  std::vector<adl::ScriptLocation> locations_;
};

// Records an error if the value is there but is neither text nor a number.
bool is_expression(const TomlValue& value) {
  return value.type() == TomlValue::Type::number || value.text();
}

std::shared_ptr<const Formula> read_formula(const TomlValue& table, int& spent) {
  adl::FormulaCompiler compiler(spent);
  if (const TomlValue value = table[definitions_key]; value.text())
    compiler.define(LocatedText(value).view());
  bool is_blank = true;
  for (std::size_t output = 0; output < Formula::output_names.size(); ++output) {
    const TomlValue value = table[Formula::output_names[output]];
    if (!is_expression(value)) continue;
    compiler.set_output(output, LocatedText(value).view());
    is_blank = false;
  }
  if (is_blank)
    compiler.set_output(Formula::x, LocatedText(std::string(default_x_formula), table).view());
  spent = compiler.spent();
  return std::make_shared<const Formula>(compiler.formula());
}

std::optional<EffectKind> read_effect_kind(const TomlValue& table) {
  std::vector<std::string_view> names;
  for (const EffectKindSpec& kind : effect_kinds()) names.push_back(kind.name);
  const auto index = table.required("kind", "\"swirl\"").choice(names);
  return index ? std::optional(static_cast<EffectKind>(*index)) : std::nullopt;
}

// A value that the kind ignores is only a warning, so that a kind can be changed in one edit.
void read_effect_fields(RigFile& into, std::size_t effect, const TomlValue& table,
                        const EffectKindSpec& kind) {
  const auto ids = into.rig.params().ids<spec::effect_rows>(effect);
  std::vector<std::string> used;
  for (const EffectField& field : kind.fields) {
    if (!table.has(used.emplace_back(field.row().field())))
      into.rig.set_rest(ids[field.param], field.default_value);
  }
  for (const ParamSpec& row : spec::effect_rows) {
    if (!table.has(row.field()) || std::ranges::count(used, row.field()) > 0) continue;
    into.warnings.push_back({table[row.field()].place(),
                             fmt::format("{} does nothing in this kind of effect", row.field()),
                             fmt::format("{} has {}", in_quotes(kind.name), listed(used, "and"))});
  }
}

}  // namespace

void read_effects(RigFile& into, const std::vector<TomlValue>& tables, bool is_top_level) {
  int spent = 0;
  std::size_t echoes = 0;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const TomlValue& table = tables[i];
    if (!is_top_level) {
      table.error("a part cannot have an effect, since that acts on the whole picture",
                  "head it [[effect]]");
      continue;
    }
    const std::optional<EffectKind> kind = read_effect_kind(table);
    if (!kind) {
      // With the kind unknown, a formula's keys are not further faults.
      table[definitions_key];
      for (const std::string_view key : Formula::output_names) table[key];
      continue;
    }
    if (kind == EffectKind::echo && ++echoes > max_echoes)
      table["kind"].error("the rig has too many echoes",
                          fmt::format("keep to at most {}", max_echoes));
    read_effect_fields(into, i, table, spec_of(*kind));
    if (kind == EffectKind::formula) {
      into.rig.set_effect(i, {*kind, read_formula(table, spent)});
      continue;
    }
    into.rig.set_effect(i, {*kind});
    for (const std::string_view axis : {"x", "y"}) {
      table.reject_key(axis, fmt::format("only a formula has {}", axis),
                       fmt::format("write centre_{}, or kind = \"formula\"", axis));
    }
  }
}

}  // namespace animac
