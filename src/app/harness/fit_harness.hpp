#pragma once

#include <functional>

#include "tape/file/program_request.hpp"

namespace animac {

struct FitRequest {
  std::string rig = "dancer";
  std::vector<std::string> serial, midi;
  std::vector<std::string> joints;  // instead of the default moves
  std::string output;
  bool overwrite = false;
};

// Listens to a harness, guides its wearer through the moves, and writes the map. On a stop signal
// it writes what it has so far. Throws Error and UsageError.
void fit_harness(const FitRequest& request, const std::function<void(const std::string&)>& say);

}  // namespace animac
