#pragma once

#include <string>
#include <vector>

#include "core/rig/param_table.hpp"

namespace animac {

// Something to ask of whoever wears the harness, and what it means for one value.
struct FitMove {
  std::string target;
  double straight, posed;
  std::string request;
};

// Those of the dancer's body and of the face that this rig has the values for.
std::vector<FitMove> default_fit_moves(const ParamTable& params);

// TARGET=STRAIGHT:POSED. Throws UsageError.
FitMove parse_fit_move(const std::string& text, const ParamTable& params);

}  // namespace animac
