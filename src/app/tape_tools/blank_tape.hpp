#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/tape_tools/job_reporter.hpp"

namespace animac {

// The arguments of `tape new`, as typed.
struct BlankTapeRequest {
  std::string rig;
  std::vector<std::string> settings;
  std::optional<std::string> sound;
  std::optional<double> seconds;
  std::string output;
  bool overwrite = false;
};

// Writes a tape with the clock, the rig at rest and the music, like the Animac's Mode II, for later
// passes to be recorded against. Throws Error or UsageError.
void make_blank_tape(const BlankTapeRequest& request, const JobReporter& reporter);

}  // namespace animac
