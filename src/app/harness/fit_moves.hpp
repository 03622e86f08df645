#pragma once

#include <string>
#include <vector>

#include "core/rig/param_table.hpp"

namespace animac {

// A move to ask of the harness's wearer, and the values that it means for one parameter.
struct FitMove {
  std::string target;
  double straight, posed;
  std::string request;
};

// The dancer's body moves and the face moves for which this rig has parameters.
std::vector<FitMove> default_fit_moves(const ParamTable& params);

// Parses TARGET=STRAIGHT:POSED. Throws UsageError.
FitMove parse_fit_move(const std::string& text, const ParamTable& params);

}  // namespace animac
