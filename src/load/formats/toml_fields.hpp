#pragma once

#include <span>
#include <string>
#include <vector>

#include "load/text/toml/text.hpp"

namespace animac {

// What the editors of rigs and of maps share.

struct TomlField {
  std::string key;
  std::string value;  // in TOML syntax; empty for a key that is to go
};

// The items of the list under this key, if there is one.
std::span<const TomlNode> items_of(const TomlNode& table, std::string_view key);

std::string format_node(const TomlNode& node);
// To the nearest 1 / `steps`.
std::string format_rounded(double value, double steps);

// In the order of the text.
std::vector<TomlField> fields_of(const TomlNode& table);
std::vector<std::string> lines_of(std::span<const TomlField> fields);

// In a table of the root's [[list]], which must be there.
void set_fields(TomlText& toml, std::string_view list, std::size_t index,
                std::span<const TomlField> fields);

}  // namespace animac
