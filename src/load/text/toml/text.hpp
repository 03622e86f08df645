#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "load/text/toml/tree.hpp"

namespace animac {

// Edits a TOML document by splicing its text, so that comments and layout are kept. Each edit
// reparses it, which invalidates every node, and throws Error if it is no longer TOML.
class TomlText {
 public:
  // `text` is already decoded.
  TomlText(std::string text, std::string file);

  const std::string& text() const noexcept { return text_; }
  const TomlNode& root() const noexcept { return root_; }
  static const TomlNode* find(const TomlNode& table, std::string_view key);

  // `value` is in TOML syntax.
  void set(const TomlNode& table, std::string_view key, std::string_view value);
  void set_in(std::string_view table, std::string_view key,
              std::string_view value);  // under the root
  void replace(const TomlNode& node, std::string_view value);
  void rename(const TomlNode& node, std::string_view key);  // the last part of its key

  // Removes a table's value or a list's item. Comments on its line or inside it are kept.
  void remove(const TomlNode& parent, const TomlNode& node);

  // Exchanges two tables of one list, in the order given, each with the comments just above it.
  void swap_tables(const TomlNode& first, const TomlNode& second);

  // Puts a copy of a list's table just after it.
  void duplicate_table(const TomlNode& table);

  // Appends tables to the root's [[list]]. Each table is lines of `key = value`.
  void append(std::string_view list, const std::vector<std::vector<std::string>>& tables);
  // Adds one table to a list, ahead of `next` and the comments just above that.
  void insert(const TomlNode& next, const std::vector<std::string>& lines);

 private:
  void parse();
  void splice(std::size_t from, std::size_t to, std::string_view with);
  std::size_t offset(TomlNode::Position position) const;
  std::size_t value_end(std::size_t at) const;
  std::size_t line_end(std::size_t at) const;
  std::size_t line_start(std::size_t at) const;
  std::size_t table_end(const TomlNode& table) const;
  std::pair<std::size_t, std::size_t> table_extent(const TomlNode& table) const;
  char first_char(const TomlNode& node) const { return text_[offset(node.position)]; }
  std::string comments_in(std::size_t from, std::size_t to) const;

  std::string text_;
  std::string file_;
  TomlNode root_;
  std::vector<std::size_t> lines_;  // where each starts
};

}  // namespace animac
