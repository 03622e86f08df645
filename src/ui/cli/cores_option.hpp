#pragma once

#include "ui/cli/commands.hpp"

namespace animac {

inline Option cores_option(std::optional<int>& cores) {
  return {"--cores", "N", &cores, "Work on only so many at once; the result is the same",
          Option::Limits{1, 256}};
}

}  // namespace animac
