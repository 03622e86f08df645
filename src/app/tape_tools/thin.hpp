#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/tape_tools/job_reporter.hpp"

namespace animac {

// As the user typed it.
struct ThinningRequest {
  std::string tape;
  std::optional<std::string> rig;
  std::vector<std::string> lanes;
  std::optional<double> tolerance;  // in per cent of each value's knob
  std::string output;
  bool overwrite = false;
};

// Writes the tape's rig with keys in place of all else that moved it. Gives a line that tells of
// it. Throws Error or UsageError.
std::string thin_tape(const ThinningRequest& request, const JobReporter& reporter);

}  // namespace animac
