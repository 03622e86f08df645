#pragma once

#include <memory>

#include "core/engine/program.hpp"
#include "tape/file/reel_writer.hpp"

namespace animac {

// One piece's values in one frame: all that a tape can hold of its rig.
struct PlayedLanes {
  std::shared_ptr<const Program> program;
  Values lanes;
};

// Writes the frames of one rig to one file. Everything throws Error.
class ReelRecorder {
 public:
  struct Setup {
    std::filesystem::path path;
    bool overwrite = false;
    TapeLabel label;
    double refresh_hz = 0;  // the fastest that must fit
    int sound_tracks = 0;
    RowSet rows;  // that it is to have, besides those that are in use
  };

  ReelRecorder(Setup setup, const PlayedLanes& first);

  // Its rows, if it has the same parts as this program's rig.
  RowSet rows_for(const Program& program) const;
  // False for another rig, and once a parameter with no lane has moved.
  bool fits(const PlayedLanes& played) const;
  void append(const FrameSpan& frame_span, const PlayedLanes& played, const SoundCallback& sound);

  const ReelWriter& writer() const noexcept { return *writer_; }

 private:
  std::shared_ptr<const Program> program_;
  std::unique_ptr<ReelWriter> writer_;
  LaneMap to_reel_;
  std::vector<ParamValue> untaped_;  // parameters with no lane, and their defaults
};

}  // namespace animac
