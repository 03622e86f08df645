#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "load/text/toml/file.hpp"

namespace animac {

// A parsed value, and the record of how it has been read. Internal to TomlFile, TomlValue and the
// text editors.
struct TomlNode {
  struct Position {
    int line = 1;
    int column = 1;
  };
  struct Missing {
    std::string key;
    std::string example;
  };

  TomlValue::Type type = TomlValue::Type::table;
  Position position;
  std::string key;  // in a list, the list's own
  Position key_position;

  double number = 0;  // or a boolean's 0 or 1
  std::string text;
  std::vector<TomlNode> items;  // a table's are sorted by key

  std::vector<std::string> known_keys;
  bool any_key = false;
  std::vector<Missing> missing_keys;
  bool has_error = false;
};

// The offset just past the string that opens at `at`.
std::size_t toml_string_end(std::string_view text, std::size_t at);

// Parses decoded text. Throws Error, naming `file`, if it is not TOML or exceeds a limit.
TomlNode parse_toml(std::string_view text, const std::string& file);

}  // namespace animac
