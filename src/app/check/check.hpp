#pragma once

#include <string>
#include <vector>

#include "core/base/diagnostic.hpp"

namespace animac {

struct CheckResult {
  std::string summary;  // "a rig with 14 bones"
  std::vector<Diagnostic> warnings;
};

// Reads a rig, a map, a scope profile or a saved set-up, telling which by its keys, or a tape or
// artwork. A rig is judged for drawing at `rate_hz`. Throws Error with the file's faults.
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
  capture
};

// By its ending, or else by its keys. Throws Error if it is not TOML.
FileKind kind_of_file(const std::string& name);

}  // namespace animac
