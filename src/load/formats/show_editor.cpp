#include "load/formats/show_editor.hpp"

#include <fmt/format.h>

#include <utility>

#include "load/resources/file_names.hpp"

namespace animac {
namespace {

std::size_t count_nodes(const TomlNode& node) {
  std::size_t count = 1;
  for (const TomlNode& item : node.items) count += count_nodes(item);
  return count;
}

std::size_t count_outside_set_list(const TomlNode& root) {
  const TomlNode* list = TomlText::find(root, "rig");
  return count_nodes(root) - (list != nullptr ? count_nodes(*list) : 0);
}

void collect_paths(const TomlNode& table, std::vector<const TomlNode*>& found) {
  const auto add = [&](const TomlNode& node, bool may_be_shipped) {
    const bool is_name = may_be_shipped && is_bare_name(node.text);
    if (node.type == TomlValue::Type::text && !is_name) found.push_back(&node);
  };
  for (const TomlNode& node : table.items) {
    if (node.key == "sound" || node.key == "midi_file" || node.key == "tape") add(node, false);
    if (node.key == "file" || node.key == "scope" || node.key == "maps") add(node, true);
    for (const TomlNode& item : node.items) {
      if (node.key == "maps") add(item, true);
      if (node.key == "rig") collect_paths(item, found);
    }
  }
}

}  // namespace

ShowEditor::ShowEditor(std::string text, std::string file)
    : toml_(std::move(text), file),
      file_(std::move(file)),
      other_values_(count_outside_set_list(toml_.root())) {
  read();
}

const TomlNode& ShowEditor::list() const {
  const TomlNode* found = TomlText::find(toml_.root(), "rig");
  if (found == nullptr) throw Error("the set list is empty", "add a piece");
  return *found;
}

void ShowEditor::read() {
  if (count_outside_set_list(toml_.root()) != other_values_)
    throw Error({file_}, "another table stands between a piece and its scenes",
                "move that below them");
  pieces_.clear();
  if (const TomlNode* found = TomlText::find(toml_.root(), "rig");
      found == nullptr || (found->type == TomlValue::Type::list && found->items.empty()))
    return;
  TomlFile file(toml_.text(), file_);
  pieces_ = read_show(file).set_list;
}

void ShowEditor::shift(std::size_t from, std::size_t to) {
  for (; from < to; ++from) toml_.swap_tables(list().items.at(from), list().items.at(from + 1));
  for (; from > to; --from) toml_.swap_tables(list().items.at(from - 1), list().items.at(from));
}

void ShowEditor::insert(std::size_t at, const std::string& rig) {
  toml_.append("rig", {{"file = " + toml_quoted(rig)}});
  shift(pieces_.size(), at);
  read();
}

void ShowEditor::duplicate(std::size_t piece) {
  toml_.duplicate_table(list().items.at(piece));
  read();
}

void ShowEditor::remove(std::size_t piece) {
  toml_.remove(list(), list().items.at(piece));
  read();
}

void ShowEditor::move(std::size_t from, std::size_t to) {
  shift(from, to);
  read();
}

void ShowEditor::set(std::size_t piece, std::string_view key,
                     const std::optional<std::string>& value) {
  const TomlNode& table = list().items.at(piece);
  if (value) {
    toml_.set(table, key, *value);
  } else if (const TomlNode* old = TomlText::find(table, key)) {
    toml_.remove(table, *old);
  }
  read();
}

std::vector<const TomlNode*> ShowEditor::path_nodes() const {
  std::vector<const TomlNode*> found;
  collect_paths(toml_.root(), found);
  return found;
}

std::vector<std::string> ShowEditor::paths() const {
  std::vector<std::string> texts;
  for (const TomlNode* node : path_nodes()) texts.push_back(node->text);
  return texts;
}

// Each change reparses the text. Going backward, it cannot move the paths that are still to come.
void ShowEditor::rewrite_paths(const std::function<std::string(const std::string&)>& rewrite) {
  for (std::size_t left = path_nodes().size(); left > 0; --left) {
    const TomlNode& node = *path_nodes()[left - 1];
    if (const std::string path = rewrite(node.text); path != node.text)
      toml_.replace(node, toml_quoted(path));
  }
  read();
}

}  // namespace animac
