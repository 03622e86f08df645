#pragma once

#include <functional>

#include "load/program/load.hpp"

namespace animac {

struct FitRequest {
  std::string rig = "dancer";
  std::vector<std::string> serial, midi;
  std::vector<std::string> joints;  // in place of the usual moves
  std::string output;
  bool overwrite = false;
};

// Listens to a harness, leads its wearer through the moves, and writes the map. If it is told to
// stop, it writes what it has. Throws Error and UsageError.
void fit_harness(const FitRequest& request, const std::function<void(const std::string&)>& say);

}  // namespace animac
