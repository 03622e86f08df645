#pragma once

#include "load/import/markers/subject.hpp"

namespace animac::markers {

struct Sequence {
  std::vector<Pose> poses;  // one for each frame
  double mean_miss_m = 0;   // of the markers that were seen
};

// Solves every frame of a take that has a column for each marker, and bridges its gaps.
Sequence solve_sequence(const Subject& subject, Take take);

}  // namespace animac::markers
