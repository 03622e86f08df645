#pragma once

#include "app/tape_tools/lane_stats.hpp"
#include "media/output_guard.hpp"

namespace animac {

// Each writes its file atomically, and throws Error or UsageError.

// "-" is standard output.
void export_lane_csv(LaneTable& tape, std::span<const ParamId> lanes, const std::string& output,
                     Replace replace, const JobReporter& reporter);

// Whether that file is just what this tape gives for the lanes that it names. A CSV file has no
// room for a mark, and is often edited.
bool is_csv_of(LaneTable& tape, const std::string& file, const JobReporter& reporter);

void export_lane_midi(LaneTable& tape, const LaneStats& stats, std::span<const ParamId> lanes,
                      const std::string& output, Replace replace, const JobReporter& reporter);

// Returns a line for each channel, to show the user.
std::string export_lane_wav(LaneTable& tape, const LaneStats& stats, std::span<const ParamId> lanes,
                            const std::string& output, Replace replace,
                            const JobReporter& reporter);

}  // namespace animac
