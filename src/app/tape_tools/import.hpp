#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/tape_tools/job_reporter.hpp"

namespace animac {

// What the user asked to import, as they typed it.
struct LaneImportRequest {
  std::string file;  // CSV, MIDI or WAV, or "-" for CSV on standard input
  std::optional<std::string> rig;
  std::optional<std::string> base;  // a tape that supplies whatever the file lacks
  std::vector<std::string> settings;
  std::vector<std::string> maps;
  std::vector<std::string> lanes;
  std::optional<std::string> sound;
  std::string output;
  bool overwrite = false;
};

// Makes a tape from the file. Throws Error or UsageError.
void import_lanes(const LaneImportRequest& request, const JobReporter& reporter);

}  // namespace animac
