#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/files/check_result.hpp"

namespace animac {

// Checks a rig, map, scope profile or saved set-up (told apart by their keys), a tape or artwork. A
// rig is checked for drawing at `rate_hz`. Throws Error with the file's errors.
CheckResult check_file(const std::string& name, double rate_hz);

enum class FileKind {
  rig,
  show,
  map,
  profile,
  setup,
  script,
  tape,
  midi,
  drawing,
  picture,
  video,
  film,
  capture,
  words,
  font
};

// None for TOML, or an unknown extension. It opens no file.
std::optional<FileKind> kind_by_extension(const std::string& name);
// Decided by the extension, or else by the TOML keys. Throws Error if it is not TOML.
FileKind kind_of_file(const std::string& name);

}  // namespace animac
