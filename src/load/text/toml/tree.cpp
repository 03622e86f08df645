#include "load/text/toml/tree.hpp"

#include <fmt/format.h>

// Header-only toml++ asserts things that a damaged file makes false, and under NDEBUG lets the
// compiler assume them. With both disabled, it goes on to report the error.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

#include <algorithm>

#include "core/base/text.hpp"
#include "load/text/text_file.hpp"

namespace animac {
namespace {

constexpr int max_depth = 16;
constexpr int max_tables = 50000;
constexpr int max_values = 250000;  // each takes some 250 bytes once parsed

// toml++ recurses once for each bracket and each dot in a key, and searches a list of the tables
// so far for each new one. So these are counted before it sees the text.
void check_limits(std::string_view text, const std::string& file) {
  const auto too_many = [&](std::size_t at, int most, std::string_view what) {
    return Error(place_in(text, at, file), fmt::format("there are over {} {}", most, what),
                 "use fewer");
  };
  int depth = 0;
  int dots = 0;
  int tables = 0;
  int values = 0;
  bool in_value = false;
  for (std::size_t at = 0; at < text.size();) {
    const char c = text[at];
    if (c == '"' || c == '\'' || c == '#') {
      at = c == '#' ? text.find('\n', at) : toml_string_end(text, at);
      continue;
    }
    if (c == '[' || c == '{') ++depth;
    if (c == ']' || c == '}') depth = std::max(depth - 1, 0);
    if (c == '.') ++dots;
    if (c == '=' || c == ',' || (c == '[' && in_value)) ++values;
    if (c == '=') tables += dots;
    if (c == '{' || (c == ']' && depth == 0 && !in_value)) tables += 1 + dots;
    if (c == '=' || c == ',' || c == '\n') dots = 0;
    in_value = c == '=' || (in_value && (c != '\n' || depth > 0));

    if (depth > max_depth || dots > max_depth) {
      throw Error(place_in(text, at, file), fmt::format("this nests over {} deep", max_depth),
                  "look for a stray dot or an unclosed bracket");
    }
    if (tables > max_tables) throw too_many(at, max_tables, "tables");
    if (values > max_values) throw too_many(at, max_values, "values");
    ++at;
  }
}

std::string_view line_of(std::string_view text, int line) {
  for (; line > 1 && text.find('\n') != std::string_view::npos; --line) {
    text.remove_prefix(text.find('\n') + 1);
  }
  return text.substr(0, text.find('\n'));
}

// Remedies for the commonest typing mistakes, which the parser describes only in its own terms.
std::string remedy_for(std::string_view line, std::string_view parser_message) {
  const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
  if (parser_message.find("redefine") != std::string_view::npos) {
    return "give each key once, and head each of several tables with [[double brackets]]";
  }
  if (has("“") || has("”") || has("‘") || has("’")) return "use straight quotes, like \"this\"";
  if (has("\xc2\xa0")) return "retype the no-break spaces on this line as plain ones";
  if (has("−") || has("–")) return "type a minus as a plain -";
  if (trimmed(line).starts_with("//") || trimmed(line).starts_with(';')) {
    return "start a comment with #";
  }
  if (trimmed(line).starts_with("```")) return "remove the ``` lines that were copied with it";
  if (trimmed(line).starts_with('[')) return "write a heading as [name] or [[name]]";
  if (!has("=")) return "write each line as key = value, and close every bracket and quote";
  const std::string_view value = trimmed(line.substr(line.find('=') + 1));
  if (value.find_first_of("0123456789+-.") == 0) {
    return "write a number like 0.5 or -20, with a point and no unit";
  }
  if (value.starts_with('[')) return "write a list like [1, 0.5]";
  return "write a value like 0.5, true or \"a word in quotes\"";
}

TomlNode::Position position_of(const toml::source_region& region) {
  return {std::max(static_cast<int>(region.begin.line), 1),
          std::max(static_cast<int>(region.begin.column), 1)};
}

TomlNode convert(const toml::node& from, std::string_view key, TomlNode::Position key_position) {
  using Type = TomlValue::Type;
  TomlNode node{.position = position_of(from.source()),
                .key = std::string(key),
                .key_position = key_position};
  if (const toml::table* table = from.as_table()) {
    node.items.reserve(table->size());
    for (const auto& [name, value] : *table) {
      node.items.push_back(convert(value, name.str(), position_of(name.source())));
    }
  } else if (const toml::array* array = from.as_array()) {
    // Each item keeps a copy of the key for messages, so a very long one is truncated.
    constexpr std::size_t longest_key = 15;
    node.type = Type::list;
    node.items.reserve(array->size());
    for (const toml::node& item : *array) {
      node.items.push_back(convert(item, key.substr(0, longest_key), key_position));
    }
  } else if (const auto* text = from.as_string()) {
    node.type = Type::text;
    node.text = text->get();
  } else if (const auto* whole = from.as_integer()) {
    node.type = Type::number;
    node.number = static_cast<double>(whole->get());
  } else if (const auto* real = from.as_floating_point()) {
    node.type = Type::number;
    node.number = real->get();
  } else if (const auto* boolean = from.as_boolean()) {
    node.type = Type::boolean;
    node.number = boolean->get() ? 1 : 0;
  } else {
    node.type = Type::date;
  }
  return node;
}

}  // namespace

std::size_t toml_string_end(std::string_view text, std::size_t at) {
  const char quote = text[at];
  const std::string triple(3, quote);
  const bool multi_line = text.substr(at).starts_with(triple);
  for (at += multi_line ? 3 : 1; at < text.size(); ++at) {
    if (quote == '"' && text[at] == '\\') {
      ++at;
    } else if (multi_line && text.substr(at).starts_with(triple)) {
      return text.find_first_not_of(quote, at);
    } else if (!multi_line && (text[at] == quote || text[at] == '\n')) {
      return at + 1;
    }
  }
  return text.size();
}

TomlNode parse_toml(std::string_view text, const std::string& file) {
  check_limits(text, file);
  try {
    return convert(toml::parse(text), "", {});
  } catch (const toml::parse_error& error) {
    const auto [line, column] = position_of(error.source());
    std::string_view parser_message = error.description();
    if (parser_message.starts_with("Error while parsing")) {
      parser_message = trimmed(parser_message.substr(parser_message.find(':') + 1));
    }
    throw Error({file, line, column}, fmt::format("this is not valid TOML ({})", parser_message),
                remedy_for(line_of(text, line), parser_message));
  }
}

}  // namespace animac
