#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/tape_tools/job_reporter.hpp"

namespace animac {

// What the user asked to export, as they typed it.
struct LaneExportRequest {
  std::string tape;
  std::optional<std::string> rig;
  std::string output;  // a .csv, .mid or .wav file, or "-" for CSV on standard output
  std::vector<std::string> lanes;
  bool overwrite = false;
};

// Runs in constant memory. Returns any lines to show the user. Throws Error or UsageError.
std::string export_lanes(const LaneExportRequest& request, const JobReporter& reporter);

}  // namespace animac
