#pragma once

#include <filesystem>
#include <string>

#include "core/base/text.hpp"

namespace animac {

// In lower case, with its dot.
inline std::string file_extension(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

// Like "dancer", which may stand for a shipped file.
inline bool is_bare_name(const std::filesystem::path& path) {
  return !path.has_parent_path() && !path.has_extension();
}

}  // namespace animac
