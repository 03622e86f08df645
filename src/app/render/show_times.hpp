#pragma once

#include "tape/file/program_request.hpp"

namespace animac {

// When one piece plays, if nobody touches the show.
struct PieceTimes {
  std::size_t entry = 0;
  std::string name;
  double start_s = 0;
  std::optional<double> end_s;  // of its length, or else of its keys and clips
  double arrived_s = 0;
};

// `first` and the pieces that follow it by themselves, which this loads. A bar line is found from
// the tempos as they are written. Throws Error.
std::vector<PieceTimes> show_times(ProgramRequest request, const LoadedProgram& first);

}  // namespace animac
