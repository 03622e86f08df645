#pragma once

#include "load/import/markers/subject.hpp"

namespace animac::markers {

struct Sequence {
  std::vector<Pose> poses;  // one for each frame
  double mean_miss_m = 0;   // of the markers that were seen
};

// Hides each marker wherever it is seen only for a moment beside a long gap. With no labels that is
// most often a reflection, which passed where the hidden marker was looked for.
void drop_glimpses(Take& take);

// Solves every frame of a take that has a column for each marker, and bridges its gaps.
Sequence solve_sequence(const Subject& subject, Take take);

}  // namespace animac::markers
