// `RigEditor`'s edits to [[effect]] tables.

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/rig/effect_kinds.hpp"
#include "load/formats/rig/effect_reader.hpp"
#include "load/formats/rig/rig_editor.hpp"

namespace animac {
namespace {

// Several lines stay several lines in the file.
std::string quoted_formula(const std::string& text) {
  if (text.find('\n') == std::string::npos || text.find('\'') != std::string::npos)
    return toml_quoted(text);
  return fmt::format("{0}\n{1}{0}", std::string(3, '\''), text);
}

// Throws FormulaError if the message is about a character of that effect's texts.
void throw_if_in_formula(std::string_view message, TomlFile file, std::size_t effect) {
  const TomlValue table = file.root()["effect"].tables().at(effect);
  for (std::size_t key = 0; key < formula_keys.size(); ++key) {
    const std::vector<SourceLocation> places = table[formula_keys[key]].character_places();
    for (std::size_t i = 0; i < places.size(); ++i) {
      const std::string start =
          to_string({{file.name(), places[i].line, places[i].column}, "", ""});
      if (message.starts_with(start))
        throw FormulaError(std::string(message.substr(start.size())), key, i);
    }
  }
}

}  // namespace

void RigEditor::add_effect(EffectKind kind) {
  const std::string_view word = spec_of(kind).name;
  add_member(spec::Family::effect, word,
             {{"kind", toml_quoted(word)},
              {"x", kind == EffectKind::formula ? toml_quoted(default_x_formula) : ""}});
}

void RigEditor::swap_effects(std::size_t first, std::size_t second) {
  if (first == second) return;
  for (const std::size_t effect : {first, second})
    pin_names(spec::Family::effect, effect, effect + 1);
  toml_.swap_tables(table_of("effect", std::min(first, second)),
                    table_of("effect", std::max(first, second)));
  reparse();
}

FormulaTexts RigEditor::formula(std::size_t effect) const {
  FormulaTexts texts;
  for (std::size_t key = 0; key < texts.size(); ++key) {
    if (const TomlNode* node = TomlText::find(table_of("effect", effect), formula_keys[key]))
      texts[key] = node->type == TomlValue::Type::text ? node->text : fmt::to_string(node->number);
  }
  return texts;
}

void RigEditor::set_formula(std::size_t effect, const FormulaTexts& texts) {
  const FormulaTexts old = formula(effect);
  for (std::size_t key = 0; key < texts.size(); ++key) {
    if (texts[key] == old[key]) continue;
    const TomlNode& table = table_of("effect", effect);
    if (!trimmed(texts[key]).empty()) {
      toml_.set(table, formula_keys[key], quoted_formula(texts[key]));
    } else if (const TomlNode* node = TomlText::find(table, formula_keys[key])) {
      toml_.remove(table, *node);
    }
  }
  try {
    reparse();
  } catch (const Error& error) {
    throw_if_in_formula(error.what(), TomlFile(text(), file_), effect);
    throw;
  }
}

}  // namespace animac
