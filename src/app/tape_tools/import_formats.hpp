#pragma once

#include "app/tape_tools/import.hpp"
#include "app/tape_tools/legend.hpp"
#include "app/tape_tools/write_tape.hpp"

namespace animac {

inline constexpr double earliest_lane_s = -0.001;  // an editor may cut just inside a frame

// The input to each format's reader.
struct LaneImportJob {
  const LaneImportRequest& request;
  const TapeDefaults& defaults;
  ParamTable params;  // only the rig's lanes

  // Whether each lane is among --lanes, or all of them if that is not given. Throws UsageError.
  std::vector<bool> wanted() const;

  // The wanted lanes that match a path in the file. Throws Error if the rig has none of that name,
  // unless --lanes was given.
  std::vector<ParamId> lanes_named(std::string_view path, const std::vector<bool>& wanted,
                                   const SourceLocation& place) const;
};

// Applies the legend line that describes the whole file.
void apply_file_legend(const LaneLegend& legend, LaneInput& input);

// Each throws Error or UsageError. The job must outlive the result.
std::unique_ptr<LaneInput> read_lane_csv(const LaneImportJob& job, const JobReporter& reporter);
// Null if the file names no lanes, and so must be played through the controls instead.
std::unique_ptr<LaneInput> read_lane_midi(const LaneImportJob& job, const JobReporter& reporter);
std::unique_ptr<LaneInput> read_played_midi(const LaneImportJob& job, const JobReporter& reporter);
std::unique_ptr<LaneInput> read_lane_wav(const LaneImportJob& job, const JobReporter& reporter);

}  // namespace animac
