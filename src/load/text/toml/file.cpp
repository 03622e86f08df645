#include "load/text/toml/file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "core/base/utf8.hpp"
#include "load/resources/resources.hpp"
#include "load/text/text_file.hpp"
#include "load/text/toml/tree.hpp"

namespace animac {
namespace {

using Type = TomlValue::Type;

constexpr std::size_t max_errors = 20;

TomlNode* find(TomlNode* table, std::string_view key) {
  if (table == nullptr || table->type != Type::table) return nullptr;
  const auto found = std::ranges::lower_bound(table->items, key, std::less{}, &TomlNode::key);
  return found != table->items.end() && found->key == key ? &*found : nullptr;
}

std::string describe(const TomlNode& node) {
  if (node.type == Type::number) return fmt::format("the number {}", node.number);
  if (node.type == Type::text) return "the text " + in_quotes(node.text);
  if (node.type == Type::boolean) return node.number != 0 ? "true" : "false";
  return node.type == Type::date ? "a date" : node.type == Type::list ? "a list" : "a table";
}

}  // namespace

struct TomlValue::Document {
  std::string name;
  std::string text;
  TomlNode root;
  std::vector<Diagnostic> errors;

  void add_error(TomlNode::Position position, std::string what, std::string remedy) {
    const auto same = [&](const Diagnostic& old) {
      return old.place.line == position.line && old.place.column == position.column &&
             old.what == what;
    };
    if (std::ranges::any_of(errors, same)) return;
    if (errors.size() == max_errors) throw_errors(true);
    SourceLocation place{name, position.line, position.column};
    const auto order = [](const SourceLocation& at) { return std::pair(at.line, at.column); };
    const auto later = std::ranges::upper_bound(
        errors, order(place), {}, [&](const Diagnostic& error) { return order(error.place); });
    errors.insert(later, {std::move(place), std::move(what), std::move(remedy)});
  }

  [[noreturn]] void throw_errors(bool there_are_more) {
    const SourceLocation file{name};
    if (there_are_more) errors.push_back({file, "there are more faults", "mend these first"});
    throw Error(errors);
  }

  void check_keys(TomlNode& node) {
    if (node.has_error) return;
    for (TomlNode& item : node.items) {
      if (node.type == Type::list || node.any_key ||
          std::ranges::count(node.known_keys, item.key) > 0) {
        check_keys(item);
        continue;
      }
      // A misspelt key is one error, even if it leaves a required key missing.
      const auto meant = closest(item.key, node.known_keys);
      std::erase_if(node.missing_keys, [&](const auto& missing) { return missing.key == meant; });
      const std::string where = node.key.empty() ? "at the top of this file" : "in " + node.key;
      add_error(item.key_position, fmt::format("there is no key {} {}", in_quotes(item.key), where),
                suggest_among(item.key, node.known_keys));
    }
    for (const auto& [key, example] : node.missing_keys) {
      add_error(node.position,
                fmt::format("this {} has no {}", node.key.empty() ? "file" : node.key, key),
                fmt::format("add a line like {} = {}", key, example));
    }
  }
};

TomlValue::Type TomlValue::type() const noexcept { return *this ? node_->type : Type::absent; }

SourceLocation TomlValue::place() const {
  if (!*this) return {document_->name};
  return {document_->name, node_->position.line, node_->position.column};
}

void TomlValue::error(std::string what, std::string remedy) const {
  if (*this) node_->has_error = true;
  document_->add_error(*this ? node_->position : TomlNode::Position{}, std::move(what),
                       std::move(remedy));
}

bool TomlValue::is(Type wanted, std::string_view description) const {
  if (*this && type() != wanted && !node_->has_error) {
    error(fmt::format("{} cannot be {}", node_->key, describe(*node_)),
          fmt::format("write {}", description));
  }
  return type() == wanted;
}

TomlValue TomlValue::operator[](std::string_view key) const {
  if (!*this) return *this;
  if (type() != Type::table) {
    is(Type::table, fmt::format("its keys under the heading [{}]", node_->key));
    return {document_, nullptr};
  }
  if (std::ranges::count(node_->known_keys, key) == 0) node_->known_keys.emplace_back(key);
  return {document_, find(node_, key)};
}

TomlValue TomlValue::required(std::string_view key, std::string_view example) const {
  const TomlValue value = (*this)[key];
  if (*this && !value) node_->missing_keys.push_back({std::string(key), std::string(example)});
  return value;
}

bool TomlValue::has(std::string_view key) const { return find(node_, key) != nullptr; }

void TomlValue::reject_key(std::string_view key, std::string what, std::string remedy) const {
  if (has(key)) (*this)[key].error(std::move(what), std::move(remedy));
}

std::optional<double> TomlValue::number(double min, double max) const {
  if (!is(Type::number, "a number, with no quotes")) return std::nullopt;
  const double value = node_->number;
  if (value >= min && value <= max) return value;
  error(fmt::format("{} cannot be {}", node_->key, value),
        std::isfinite(value) ? "it must be " + within(value, min, max) : "write a finite number");
  return std::nullopt;
}

std::optional<int> TomlValue::integer(int min, int max) const {
  const auto value = number(min, max);
  if (!value) return std::nullopt;
  if (*value == std::floor(*value)) return static_cast<int>(*value);
  error(fmt::format("{} cannot be {}", node_->key, *value), "write a whole number");
  return std::nullopt;
}

std::optional<bool> TomlValue::boolean() const {
  if (!is(Type::boolean, "true or false, with no quotes")) return std::nullopt;
  return node_->number != 0;
}

std::optional<std::string> TomlValue::text() const {
  if (!is(Type::text, "text in quotes")) return std::nullopt;
  return node_->text;
}

std::vector<SourceLocation> TomlValue::character_places() const {
  if (type() != Type::text) return {};
  std::string_view rest = document_->text;
  SourceLocation at{"", 1, 1};
  const auto pass = [&](std::size_t characters) {
    for (; characters > 0 && !rest.empty(); --characters) {
      ++at.column;
      if (take_character(rest).code == '\n') at = {"", at.line + 1, 1};
    }
  };
  for (; at.line < node_->position.line; ++at.line) rest.remove_prefix(rest.find('\n') + 1);
  pass(static_cast<std::size_t>(node_->position.column) - 1);

  const bool has_escapes = rest.starts_with('"');
  const bool is_multi_line = rest.starts_with(R"(""")") || rest.starts_with("'''");
  pass(is_multi_line ? 3 : 1);
  if (is_multi_line && rest.starts_with('\n')) pass(1);
  const auto escaped = [&] {
    return has_escapes && rest.size() > 1 && rest[0] == '\\' ? rest[1] : '\0';
  };

  std::vector<SourceLocation> places(count_characters(node_->text) + 1);
  for (SourceLocation& place : places) {
    // A backslash at the end of a line removes the blanks after it.
    while (escaped() == ' ' || escaped() == '\t' || escaped() == '\n')
      pass(rest.find_first_not_of(" \t\n", 1));
    place = at;
    pass(escaped() == 'U' ? 10 : escaped() == 'u' ? 6 : escaped() != '\0' ? 2 : 1);
  }
  return places;
}

std::optional<std::size_t> TomlValue::choice(std::span<const std::string_view> words) const {
  if (!*this || !is(Type::text, one_of(words))) return std::nullopt;
  const auto found = std::ranges::find(words, lower_case(trimmed(node_->text)));
  if (found != words.end()) return static_cast<std::size_t>(found - words.begin());
  error(fmt::format("{} cannot be {}", node_->key, in_quotes(node_->text)),
        suggest_among(node_->text, std::vector<std::string>(words.begin(), words.end())));
  return std::nullopt;
}

std::vector<TomlValue> TomlValue::list() const {
  std::vector<TomlValue> items;
  if (!is(Type::list, "a list in [square brackets]")) return items;
  items.reserve(node_->items.size());
  for (TomlNode& item : node_->items) items.push_back({document_, &item});
  return items;
}

std::vector<TomlValue> TomlValue::tables() const {
  if (!*this) return {};
  const std::string form = fmt::format("each under the heading [[{}]]", node_->key);
  if (!is(Type::list, form)) return {};
  std::vector<TomlValue> items = list();
  std::erase_if(items, [&](const TomlValue& item) { return !item.is(Type::table, form); });
  return items;
}

std::vector<std::string> TomlValue::texts() const {
  std::vector<std::string> all;
  for (const TomlValue& item : type() == Type::list ? list() : std::vector{*this}) {
    if (auto one = item.text()) all.push_back(std::move(*one));
  }
  return all;
}

std::vector<std::pair<std::string, TomlValue>> TomlValue::entries() const {
  std::vector<std::pair<std::string, TomlValue>> all;
  if (!is(Type::table, "a table, like { \"camera.yaw\" = 30 }")) return all;
  node_->any_key = true;
  for (TomlNode& item : node_->items) {
    const TomlValue value(document_, &item);
    if (item.type != Type::table) {
      all.emplace_back(item.key, value);
      continue;
    }
    for (const auto& [path, inner] : value.entries())
      all.emplace_back(item.key + '.' + path, inner);
  }
  return all;
}

TomlFile read_toml(Resources& resources, const std::filesystem::path& path) {
  return {read_text_bytes(resources.open(path, 0)), path.string()};
}

TomlFile::TomlFile(std::string_view bytes, std::string name)
    : document_(std::make_unique<TomlValue::Document>()) {
  document_->text = decode_text(bytes, name);
  document_->root = parse_toml(document_->text, name);
  document_->name = std::move(name);
  if (document_->root.items.empty()) {
    throw Error(root().place(), "the file is empty", "check that it is the one you meant");
  }
  const TomlValue format = root()["format"];
  if (const auto number = format.integer(1, 1000000); number && *number > newest_format) {
    throw Error(format.place(),
                fmt::format("the file is in format {}, and this version reads up to format {}",
                            *number, newest_format),
                "get a newer animac");
  }
}

TomlFile::TomlFile(TomlFile&&) noexcept = default;
TomlFile::~TomlFile() = default;

const std::string& TomlFile::name() const noexcept { return document_->name; }
const std::string& TomlFile::text() const noexcept { return document_->text; }
TomlValue TomlFile::root() { return {document_.get(), &document_->root}; }

void TomlFile::finish() {
  document_->check_keys(document_->root);
  if (!document_->errors.empty()) document_->throw_errors(false);
}

std::string toml_quoted(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    const auto code = static_cast<unsigned char>(c);
    quoted += code < 0x20 || code == 0x7f ? fmt::format("\\u{:04x}", code) : std::string(1, c);
  }
  return quoted + '"';
}

}  // namespace animac
