#pragma once

#include <string>
#include <vector>

#include "core/base/diagnostic.hpp"

namespace animac {

// What `animac check` says of a file that has no errors.
struct CheckResult {
  std::string summary;  // "a rig with 14 bones"
  std::vector<Diagnostic> warnings;
};

}  // namespace animac
