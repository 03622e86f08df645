#include "load/text/toml/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "core/base/text.hpp"
#include "core/base/utf8.hpp"

namespace animac {
namespace {

// The table itself, or the last of those within it that have headings of their own.
const TomlNode& last_heading_in(const TomlNode& table, const std::string& text,
                                std::span<const std::size_t> lines) {
  const TomlNode* last = &table;
  for (const TomlNode& item : table.items) {
    const TomlNode& inner = last_heading_in(item, text, lines);
    const bool has_heading =
        inner.type == TomlValue::Type::table &&
        text[text.find_first_not_of(" \t", lines[inner.position.line - 1])] == '[';
    if (has_heading && inner.position.line >= last->position.line) last = &inner;
  }
  return *last;
}

}  // namespace

TomlText::TomlText(std::string text, std::string file)
    : text_(std::move(text)), file_(std::move(file)) {
  if (!text_.ends_with('\n')) text_ += '\n';
  parse();
}

void TomlText::parse() {
  root_ = parse_toml(text_, file_);
  lines_.assign(1, 0);
  while (lines_.back() < text_.size()) lines_.push_back(line_end(lines_.back()));
}

void TomlText::splice(std::size_t from, std::size_t to, std::string_view with) {
  text_.replace(from, to - from, with);
  parse();
}

const TomlNode* TomlText::find(const TomlNode& table, std::string_view key) {
  const auto found = std::ranges::find(table.items, key, &TomlNode::key);
  return found == table.items.end() ? nullptr : &*found;
}

// Columns count code points.
std::size_t TomlText::offset(TomlNode::Position position) const {
  const std::size_t start = lines_.at(position.line - 1);
  return start +
         first_characters(std::string_view(text_).substr(start), position.column - 1).size();
}

std::size_t TomlText::line_end(std::size_t at) const {
  return std::min(text_.find('\n', at), text_.size() - 1) + 1;
}

std::size_t TomlText::line_start(std::size_t at) const {
  return *(std::ranges::upper_bound(lines_, at) - 1);
}

std::size_t TomlText::value_end(std::size_t at) const {
  if (text_[at] == '"' || text_[at] == '\'') return toml_string_end(text_, at);
  if (text_[at] != '[' && text_[at] != '{') return text_.find_first_of(" \t\n,]}#", at);
  for (++at; text_[at] != ']' && text_[at] != '}';) {
    const char c = text_[at];
    at = c == '#'                                                      ? line_end(at)
         : std::string_view("\"'[{").find(c) != std::string_view::npos ? value_end(at)
                                                                       : at + 1;
  }
  return at + 1;
}

// The end of the last line of a table that has a heading or dotted keys.
std::size_t TomlText::table_end(const TomlNode& table) const {
  std::size_t end = line_end(offset(table.position));
  for (const TomlNode& item : table.items) {
    const bool is_list = item.type == TomlValue::Type::list && !item.items.empty();
    const TomlNode& first = is_list ? item.items.front() : item;
    if (first.type == TomlValue::Type::table && first_char(first) == '[') continue;
    const bool is_dotted = item.type == TomlValue::Type::table && first_char(item) != '{';
    end = std::max(end, is_dotted ? table_end(item) : line_end(value_end(offset(item.position))));
  }
  return end;
}

std::string TomlText::comments_in(std::size_t from, std::size_t to) const {
  std::string comments;
  while (from < to) {
    const char c = text_[from];
    const std::size_t next = c == '#'                ? line_end(from)
                             : c == '"' || c == '\'' ? value_end(from)
                                                     : from + 1;
    if (c == '#') comments += text_.substr(from, next - from);
    from = next;
  }
  return comments;
}

void TomlText::replace(const TomlNode& node, std::string_view value) {
  const std::size_t from = offset(node.position);
  const std::size_t to = value_end(from);
  const std::size_t line = line_start(from);
  const std::string comments = comments_in(from, to);
  splice(line, to, comments + text_.substr(line, from - line) + std::string(value));
}

void TomlText::rename(const TomlNode& node, std::string_view key) {
  const std::size_t from = offset(node.key_position);
  const bool is_quoted = text_[from] == '"' || text_[from] == '\'';
  splice(from, is_quoted ? value_end(from) : from + node.key.size(), toml_quoted(key));
}

void TomlText::set(const TomlNode& table, std::string_view key, std::string_view value) {
  if (const TomlNode* old = find(table, key)) return replace(*old, value);
  const std::string pair = fmt::format("{} = {}", key, value);
  if (first_char(table) == '{') {
    const std::size_t at = text_.find_last_not_of(" \t", value_end(offset(table.position)) - 2) + 1;
    return splice(at, at, (table.items.empty() ? "" : ", ") + pair);
  }
  const std::size_t end = table_end(table);
  splice(end, end, (first_char(table) == '[' ? "" : table.key + '.') + pair + '\n');
}

void TomlText::set_in(std::string_view table, std::string_view key, std::string_view value) {
  if (const TomlNode* there = find(root_, table)) return set(*there, key, value);
  splice(text_.size(), text_.size(), fmt::format("\n[{}]\n{} = {}\n", table, key, value));
}

void TomlText::remove(const TomlNode& parent, const TomlNode& node) {
  const bool is_item = parent.type == TomlValue::Type::list;
  const bool has_heading = node.type == TomlValue::Type::table && first_char(node) == '[';
  std::size_t from = offset(is_item || has_heading ? node.position : node.key_position);
  std::size_t to = has_heading ? table_end(last_heading_in(node, text_, lines_))
                               : value_end(offset(node.position));
  const std::size_t after = text_.find_first_not_of(" \t", to);

  if (has_heading || (!is_item && first_char(parent) != '{')) {
    from = line_start(from);
    to = has_heading ? to : line_end(to);
    const std::string comments = comments_in(from, to);
    const bool leaves_gap = has_heading && comments.empty() && from >= 2 && text_[from - 2] == '\n';
    return splice(from - (leaves_gap ? 1 : 0), to, comments);
  }
  if (!is_item) {  // back over any dotted keys
    from = offset(parent.position) + 1;
    for (std::size_t at = from; at < offset(node.key_position);) {
      if (text_[at] == ',') from = at + 1;
      at = std::string_view("\"'[{").find(text_[at]) != std::string_view::npos ? value_end(at)
                                                                               : at + 1;
    }
  }
  if (text_[after] == ',') {
    to = text_.find_first_not_of(" \t", after + 1);
  } else if (const std::size_t before = text_.find_last_not_of(" \t", from - 1);
             text_[before] == ',') {
    from = before;
  }
  splice(from, to, "");
}

// Comments that run up to the top of the file are about the whole of it.
std::pair<std::size_t, std::size_t> TomlText::table_extent(const TomlNode& table) const {
  const std::size_t at = offset(table.position);
  if (first_char(table) == '{') return {at, value_end(at)};
  std::size_t from = line_start(at);
  while (from > 0 && text_[text_.find_first_not_of(" \t", line_start(from - 1))] == '#')
    from = line_start(from - 1);
  return {from > 0 ? from : line_start(at), table_end(last_heading_in(table, text_, lines_))};
}

void TomlText::swap_tables(const TomlNode& first, const TomlNode& second) {
  const auto [from, first_end] = table_extent(first);
  const auto [second_start, to] = table_extent(second);
  const std::size_t middle = std::max(first_end, second_start);
  splice(from, to,
         text_.substr(middle, to - middle) + text_.substr(first_end, middle - first_end) +
             text_.substr(from, first_end - from));
}

void TomlText::insert(const TomlNode& next, const std::vector<std::string>& lines) {
  const std::size_t at = table_extent(next).first;
  splice(at, at,
         first_char(next) == '{' ? fmt::format("{{ {} }}, ", fmt::join(lines, ", "))
                                 : fmt::format("[[{}]]\n{}\n\n", next.key, fmt::join(lines, "\n")));
}

void TomlText::duplicate_table(const TomlNode& table) {
  const std::size_t from = offset(table.position);
  const std::size_t to = table_extent(table).second;
  splice(to, to, (first_char(table) == '{' ? ", " : "\n") + text_.substr(from, to - from));
}

void TomlText::append(std::string_view list, const std::vector<std::vector<std::string>>& tables) {
  const TomlNode* old = find(root_, list);
  const bool has_items = old != nullptr && !old->items.empty();
  const bool is_inline = old != nullptr && (!has_items || first_char(old->items.back()) == '{');
  std::string text;
  for (const std::vector<std::string>& lines : tables) {
    text += is_inline ? fmt::format(",\n  {{ {} }}", fmt::join(lines, ", "))
                      : fmt::format("\n[[{}]]\n{}\n", list, fmt::join(lines, "\n"));
  }
  std::size_t at = text_.size();
  if (has_items)
    at = is_inline ? value_end(offset(old->items.back().position))
                   : table_end(last_heading_in(old->items.back(), text_, lines_));
  if (is_inline && !has_items) at = offset(old->position) + 1;
  splice(at, at, std::string_view(text).substr(is_inline && !has_items ? 1 : 0));
}

}  // namespace animac
