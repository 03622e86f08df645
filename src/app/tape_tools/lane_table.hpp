#pragma once

#include "app/tape_tools/job_reporter.hpp"
#include "tape/file/tape_reader.hpp"

namespace animac {

// A take as one table: a column for each lane of any of its reels, and a row for each frame.
class LaneTable {
 public:
  // `rig` names the bones if the tape has lost its own; with none they are #1, #2. Throws Error.
  LaneTable(const std::string& name, const std::optional<std::string>& rig,
            const JobReporter& reporter);
  LaneTable(const LaneTable&) = delete;
  LaneTable& operator=(const LaneTable&) = delete;

  TapeReader& reader() noexcept { return reader_; }
  const std::optional<TapeLabel>& label() const { return reader_.reels().front().source.label; }
  const ParamTable& params() const noexcept { return params_; }
  // The parameters that have a lane on some reel.
  const std::vector<ParamId>& lanes() const noexcept { return lanes_; }
  RowSet rows() const;
  // The lanes that --lanes names, in the order given and each once. Throws UsageError.
  std::vector<ParamId> pick(std::span<const std::string> targets) const;
  Flicks first() const noexcept { return first_; }  // the start of the first row

  // Iterates over the rows. The tape must outlive it.
  class Cursor {
   public:
    explicit Cursor(LaneTable& tape);

    const FrameSpan& frame_span() const noexcept { return walker_.frame_span(); }
    const Values& lanes() const noexcept { return lanes_; }  // NaN where its reel has none
    bool is_held() const noexcept { return frame_span().start != walker_.frame().start; }
    void advance();  // even past the end

   private:
    void take_lanes();

    LaneTable& tape_;
    TapeCursor walker_;
    Values lanes_;
  };

  // Visits every row.
  void walk(const JobReporter& reporter, const std::function<void(const Cursor&)>& visit);

 private:
  TapeReader reader_;
  ParamTable params_;
  std::vector<ParamId> lanes_;
  std::vector<LaneMap> maps_;  // from each reel
  Flicks first_ = 0;
};

// The lanes that one target names. As with --set, but * may also span dots.
std::vector<ParamId> match_lanes(const ParamTable& params, std::string_view target);

// The same, but * as a field matches every row, not only those of version 1.
std::vector<ParamId> match_every_lane(const ParamTable& params, std::string_view target);

// The error for a target that names no lane, with a remedy.
Diagnostic no_lane(const ParamTable& params, std::string_view target, SourceLocation place);

// Resolves --lanes among all the lanes that the rig could have. Throws UsageError.
std::vector<ParamId> pick_lanes(const ParamTable& params, std::span<const std::string> targets,
                                decltype(match_lanes) match = match_lanes);

}  // namespace animac
