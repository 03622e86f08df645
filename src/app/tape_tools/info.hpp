#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/files/check_result.hpp"
#include "app/tape_tools/job_reporter.hpp"

namespace animac {

// The arguments of `tape info`, as typed.
struct TapeInfoRequest {
  std::string tape;
  std::optional<std::string> rig;
  std::optional<std::string> plot;  // a .png file
  std::vector<std::string> lanes;
  bool overwrite = false;
};

// Reads the whole tape, draws any plot, and returns lines that are safe to print. Throws Error or
// UsageError.
std::string tape_info(const TapeInfoRequest& request, const JobReporter& reporter);

// The same in one line. Throws Error.
CheckResult check_tape_file(const std::string& name);

}  // namespace animac
