#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/base/diagnostic.hpp"

namespace animac {

class Resources;

inline constexpr int default_sections = 5;
inline constexpr int max_sections = 64;

// What the user asked to make a rig of, as they typed it.
struct RigImportRequest {
  std::optional<std::string> file;
  std::optional<std::string> text, font;
  std::optional<std::string> as;  // "raster" or "skin"; or "figure", "markers" or "both"
  std::optional<int> sections;
  std::string output;  // "-" is standard output
  bool overwrite = false;
  bool in_place = false;
};

bool has_video_extension(const std::string& file);

// Writes a rig that shows the input, atomically, and returns any warnings. Throws Error or
// UsageError.
std::vector<Diagnostic> import_rig(const RigImportRequest& request);

// The text of a rig that shows a file, as it would be written beside that. Throws Error.
std::string imported_text(Resources& resources, const std::string& file,
                          std::vector<Diagnostic>& warnings);

// The rig that shows a file and is named after it, in its folder, or in `spare_folder` if that
// takes no files. It is imported unless it is there already, and replaces nothing. Throws Error.
std::string rig_beside(const std::string& name, const std::filesystem::path& spare_folder,
                       std::vector<Diagnostic>& warnings);

// A new rig in that folder, which shows these words and is named after them. Throws Error.
std::string rig_of_title(const std::string& words, const std::string& font,
                         const std::filesystem::path& folder, std::vector<Diagnostic>& warnings);

}  // namespace animac
