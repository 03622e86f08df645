#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/diagnostic.hpp"

namespace animac {

inline constexpr int newest_format = 1;

struct TomlNode;
class TomlFile;
class Resources;

// A value in a TOML file, possibly absent. Valid while its file lives.
//
// A getter returns nothing if the value is absent. If it is present but invalid, the getter also
// records an error, so a reader can carry on and the user sees all errors at once:
//
//   TomlFile file = read_toml(resources, path);
//   const double gain = file.root()["x"]["gain"].number(-4, 4).value_or(1);
//   file.finish();
class TomlValue {
 public:
  enum class Type { absent, number, text, boolean, date, list, table };

  Type type() const noexcept;
  explicit operator bool() const noexcept { return node_ != nullptr; }
  SourceLocation place() const;

  // The value under a key of this table. Looking a key up marks it as known.
  TomlValue operator[](std::string_view key) const;
  // The same, but its absence is an error. `example` is a valid value, in TOML syntax.
  TomlValue required(std::string_view key, std::string_view example) const;
  // Whether this table has the key, without marking it as known.
  bool has(std::string_view key) const;

  std::optional<double> number(double min = std::numeric_limits<double>::lowest(),
                               double max = std::numeric_limits<double>::max()) const;  // finite
  std::optional<int> integer(int min, int max) const;
  std::optional<bool> boolean() const;
  std::optional<std::string> text() const;
  // Where each character of that text is in the file, and last where it ends. They name no file.
  std::vector<SourceLocation> character_places() const;
  // The index of the text among `words`, in any letter case.
  std::optional<std::size_t> choice(std::span<const std::string_view> words) const;
  std::vector<TomlValue> list() const;
  std::vector<TomlValue> tables() const;   // written as [[key]]
  std::vector<std::string> texts() const;  // one, or a list of them
  // All that a table holds, at any depth, with the keys that lead there joined by dots.
  std::vector<std::pair<std::string, TomlValue>> entries() const;

  // Records an error here. Keys inside this value are then not reported as unknown. After a
  // screenful of errors, this throws them as `TomlFile::finish` would.
  void error(std::string what, std::string remedy) const;
  // Records an error if this table has the key.
  void reject_key(std::string_view key, std::string what, std::string remedy) const;

 private:
  friend class TomlFile;
  struct Document;

  TomlValue(Document* document, TomlNode* node) : document_(document), node_(node) {}
  bool is(Type wanted, std::string_view description) const;

  Document* document_;
  TomlNode* node_;
};

// The one place that reads TOML. It deals with encodings, limits and the `format` key.
class TomlFile {
 public:
  // Throws Error if the file is empty, is not TOML, is past a limit or is of a newer format.
  TomlFile(std::string_view bytes, std::string name);

  TomlFile(TomlFile&&) noexcept;
  ~TomlFile();

  const std::string& name() const noexcept;
  const std::string& text() const noexcept;
  TomlValue root();

  // Throws Error with the errors recorded so far and every unknown key, in file order.
  void finish();

 private:
  std::unique_ptr<TomlValue::Document> document_;
};

// Throws Error.
TomlFile read_toml(Resources& resources, const std::filesystem::path& path);

// The text as a TOML string, with its quotes.
std::string toml_quoted(std::string_view text);

}  // namespace animac
