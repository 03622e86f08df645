#pragma once

#include "app/tape_tools/lane_stats.hpp"

namespace animac {

// These lanes and the sound against time, as the bytes of a PNG file. Memory does not grow with the
// tape's length. Throws Error.
std::string plot_lanes(LaneTable& tape, const LaneStats& stats, std::span<const ParamId> lanes,
                       const JobReporter& reporter);

}  // namespace animac
