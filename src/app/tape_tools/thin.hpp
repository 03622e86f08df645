#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/tape_tools/job_reporter.hpp"

namespace animac {

// The arguments of `tape thin`, as typed.
struct ThinningRequest {
  std::string tape;
  std::optional<std::string> rig;
  std::vector<std::string> lanes;
  std::optional<double> tolerance;  // in per cent of each parameter's knob range
  std::string output;
  bool overwrite = false;
};

// Writes the tape's rig with key frames replacing all its other animation. Returns a summary line.
// Throws Error or UsageError.
std::string thin_tape(const ThinningRequest& request, const JobReporter& reporter);

}  // namespace animac
