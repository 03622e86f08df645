#pragma once

#include "media/output_guard.hpp"
#include "app/tape_tools/lane_stats.hpp"

namespace animac {

// Each writes its file whole or not at all, and throws Error or UsageError.

// "-" is standard output.
void export_lane_csv(LaneTape& tape, std::span<const ParamId> lanes, const std::string& output,
                     Replace replace, const LaneWatch& watch);

// Whether that file is just what this tape gives for the lanes that it names. A CSV file has no
// room for a mark, and is often edited.
bool is_csv_of(LaneTape& tape, const std::string& file, const LaneWatch& watch);

void export_lane_midi(LaneTape& tape, const LaneSurvey& survey, std::span<const ParamId> lanes,
                      const std::string& output, Replace replace, const LaneWatch& watch);

// Gives a line for each channel, to tell the user.
std::string export_lane_wav(LaneTape& tape, const LaneSurvey& survey,
                            std::span<const ParamId> lanes, const std::string& output,
                            Replace replace, const LaneWatch& watch);

}  // namespace animac
