#pragma once

#include "core/base/diagnostic.hpp"
#include "load/import/markers/subject.hpp"

namespace animac::markers {

struct Solution {
  Subject subject;
  Take markers;  // the subject's, as they were seen
  std::vector<Pose> poses;
  bool has_upper_body = true;
};

// Tells which marker is which, fits a skeleton to them, and poses it in every frame. Throws Error,
// naming `file` and the markers that it lacks, if they do not make a person.
Solution solve_markers(const Take& take, const std::string& file,
                       std::vector<Diagnostic>& warnings);

}  // namespace animac::markers
