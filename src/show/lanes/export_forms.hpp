#pragma once

#include "show/lanes/survey.hpp"

namespace animac {

// Each writes its file whole or not at all, and throws Error or UsageError.

// "-" is standard output.
void export_lane_csv(LaneTape& tape, std::span<const ParamId> lanes, const std::string& output,
                     const LaneWatch& watch);

void export_lane_midi(LaneTape& tape, const LaneSurvey& survey, std::span<const ParamId> lanes,
                      const std::string& output, const LaneWatch& watch);

// Gives a line for each channel, to tell the user.
std::string export_lane_wav(LaneTape& tape, const LaneSurvey& survey,
                            std::span<const ParamId> lanes, const std::string& output,
                            const LaneWatch& watch);

}  // namespace animac
