#pragma once

#include <functional>

#include "load/formats/show_file.hpp"
#include "load/text/toml/text.hpp"

namespace animac {

// Edits the set list in a show's text, keeping its comments and layout. The list may be empty. An
// edit that would make the show invalid throws Error, after which the object is unusable.
class ShowEditor {
 public:
  // `text` is already decoded. Throws Error.
  ShowEditor(std::string text, std::string file);

  const std::string& file() const noexcept { return file_; }
  const std::string& text() const noexcept { return toml_.text(); }
  const std::vector<ShowFile::Entry>& pieces() const noexcept { return pieces_; }

  // `rig` is as the file is to have it.
  void insert(std::size_t at, const std::string& rig);
  // The copy comes next, with the same values and scenes.
  void duplicate(std::size_t piece);
  void remove(std::size_t piece);
  // The comments just above it go with it.
  void move(std::size_t from, std::size_t to);
  // `value` is in TOML syntax. With none, the key is removed.
  void set(std::size_t piece, std::string_view key, const std::optional<std::string>& value);

  // Every file that the show names, as written. Shipped ones are left out.
  std::vector<std::string> paths() const;
  void rewrite_paths(const std::function<std::string(const std::string&)>& rewrite);

 private:
  const TomlNode& list() const;
  std::vector<const TomlNode*> path_nodes() const;
  void shift(std::size_t from, std::size_t to);
  void read();

  TomlText toml_;
  std::string file_;
  std::size_t other_values_;  // outside the set list
  std::vector<ShowFile::Entry> pieces_;
};

}  // namespace animac
