#pragma once

#include <filesystem>
#include <optional>
#include <string>

// The files of a document that is being edited.
namespace animac {

// Absolute, with links resolved.
std::filesystem::path real_folder_of(const std::filesystem::path& file);
// The file in that folder. A link to the file itself is not resolved.
std::filesystem::path in_real_folder(const std::filesystem::path& file);

// Both are absolute.
bool lies_within(const std::filesystem::path& file, const std::filesystem::path& folder);

// Throws Error.
std::string read_decoded(const std::filesystem::path& file);

// Throws Error if the file is there, and does not hold this text.
void check_unchanged(const std::filesystem::path& file, const std::optional<std::string>& text);

// Where unsaved work is kept, in the user's settings folder.
std::filesystem::path autosave_folder();

// The unsaved text of one file.
class Autosave {
 public:
  // `variant` tells apart several of one file.
  explicit Autosave(const std::filesystem::path& file, std::string_view variant = "");

  bool exists() const;
  void remove() const;

  // `saved` is the file's text that the work began from, if that is known. Throws Error.
  void write(const std::string& text, const std::optional<std::string>& saved) const;

  struct Work {
    std::string text;
    bool is_outdated;  // it began from another text than `saved`
  };
  Work read(const std::string& saved) const;  // throws Error

 private:
  std::filesystem::path path_;
};

}  // namespace animac
