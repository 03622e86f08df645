#include "load/formats/toml_fields.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace animac {

std::span<const TomlNode> items_of(const TomlNode& table, std::string_view key) {
  const TomlNode* list = TomlText::find(table, key);
  return list != nullptr ? std::span(list->items) : std::span<const TomlNode>();
}

std::string format_node(const TomlNode& node) {
  if (node.type == TomlValue::Type::text) return toml_quoted(node.text);
  if (node.type == TomlValue::Type::boolean) return node.number != 0 ? "true" : "false";
  if (node.type == TomlValue::Type::table) {
    std::string text;
    for (const TomlNode& item : node.items)
      text += fmt::format("{} {} = {}", text.empty() ? "" : ",", item.key, format_node(item));
    return '{' + text + " }";
  }
  if (node.type != TomlValue::Type::list) return fmt::format("{}", node.number);
  std::vector<std::string> items(node.items.size());
  std::ranges::transform(node.items, items.begin(), format_node);
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string format_rounded(double value, double steps) {
  return fmt::format("{:.7g}", std::round(value * steps) / steps + 0.0);
}

std::vector<TomlField> fields_of(const TomlNode& table) {
  std::vector<const TomlNode*> nodes;
  nodes.reserve(table.items.size());
  for (const TomlNode& item : table.items) nodes.push_back(&item);
  std::ranges::sort(nodes, {}, [](const TomlNode* node) {
    return std::pair(node->position.line, node->position.column);
  });
  std::vector<TomlField> fields;
  fields.reserve(nodes.size());
  for (const TomlNode* node : nodes) fields.push_back({node->key, format_node(*node)});
  return fields;
}

std::vector<std::string> lines_of(std::span<const TomlField> fields) {
  std::vector<std::string> lines;
  for (const auto& [key, value] : fields) {
    if (!value.empty()) lines.push_back(fmt::format("{} = {}", key, value));
  }
  return lines;
}

void set_fields(TomlText& toml, std::string_view list, std::size_t index,
                std::span<const TomlField> fields) {
  for (const auto& [key, value] : fields) {
    const TomlNode& table = items_of(toml.root(), list)[index];
    if (!value.empty()) {
      toml.set(table, key, value);
    } else if (const TomlNode* node = TomlText::find(table, key)) {
      toml.remove(table, *node);
    }
  }
}

}  // namespace animac
