#include "app/edit/document_files.hpp"

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "media/input_file.hpp"
#include "media/output_file.hpp"
#include "platform/folders.hpp"

namespace animac {
namespace {

std::string autosave_header(const std::optional<std::string>& saved) {
  return fmt::format("# Unsaved work, from a file whose hash was {:08x}\n",
                     saved ? hash_of(*saved) : 0);
}

}  // namespace

std::filesystem::path real_folder_of(const std::filesystem::path& file) {
  std::error_code unknown;
  return weakly_canonical(absolute(file, unknown).parent_path(), unknown);
}

std::filesystem::path in_real_folder(const std::filesystem::path& file) {
  return real_folder_of(file) / file.filename();
}

bool lies_within(const std::filesystem::path& file, const std::filesystem::path& folder) {
  const std::filesystem::path within = file.lexically_relative(folder);
  return !within.empty() && *within.begin() != "..";
}

std::string read_decoded(const std::filesystem::path& file) {
  return decode_text(read_text_bytes(file), file.string());
}

void check_unchanged(const std::filesystem::path& file, const std::optional<std::string>& text) {
  if (std::error_code unknown; exists(file, unknown) && read_decoded(file) != text)
    throw Error({file.string()}, "this has been changed by another program",
                "use Save as, to keep both or to replace it");
}

std::filesystem::path autosave_folder() { return config_folder() / "unsaved"; }

// The hash of the full path distinguishes files with the same name.
Autosave::Autosave(const std::filesystem::path& file, std::string_view variant) {
  std::error_code unknown;
  const std::uint32_t hash = hash_of(weakly_canonical(absolute(file, unknown), unknown).string());
  if (!config_folder().empty())
    path_ =
        autosave_folder() / fmt::format("{}-{:08x}{}.toml", file.stem().string(), hash, variant);
}

bool Autosave::exists() const {
  std::error_code unknown;
  return !path_.empty() && std::filesystem::exists(path_, unknown);
}

void Autosave::remove() const {
  if (std::error_code stuck; exists()) std::filesystem::remove(path_, stuck);
}

void Autosave::write(const std::string& text, const std::optional<std::string>& saved) const {
  if (path_.empty())
    throw Error("unsaved work cannot be kept, as there is no folder for settings", "save often");
  create_folder(path_.parent_path());
  write_file(path_, autosave_header(saved) + text);
}

Autosave::Work Autosave::read(const std::string& saved) const {
  const std::string kept = read_decoded(path_);
  return {kept.substr(kept.find('\n') + 1), !kept.starts_with(autosave_header(saved))};
}

}  // namespace animac
