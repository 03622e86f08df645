#pragma once

#include "app/tape_tools/lane_table.hpp"
#include "core/engine/program.hpp"

namespace animac {

inline constexpr double max_built_tape_s =
    24 * 3600;  // the longest tape that is built rather than performed

// The source of a new tape's lanes. The base class has no lanes, only a length.
struct LaneInput {
  virtual ~LaneInput() = default;

  // Sets the lanes that it has. Frames come in order.
  virtual void read(Flicks /*start*/, Values& /*lanes*/) {}
  // The end of the frame that was just read, if it has frames of its own.
  virtual std::optional<Flicks> frame_end() { return std::nullopt; }

  RowSet rows;  // of its lanes, besides any that the program uses
  std::optional<Flicks> begin;
  Flicks reach = -flicks_per_s;    // the last frame starts no sooner than this
  Flicks end = 0;                  // and ends no sooner than this
  bool has_refresh = false;        // among its lanes
  double fastest_hz = 0;           // of those frames
  std::optional<float> steady_hz;  // the refresh that it was recorded at
};

// Everything else that goes on a new tape.
struct TapeDefaults {
  Program program;                  // its rest pose fills the lanes that nothing else has
  std::unique_ptr<LaneTable> base;  // if set, fills them instead
  std::vector<ParamId> pinned;      // by --set, and so not taken from the base
  std::shared_ptr<AudioReader> sound;
  std::optional<std::string> sound_file;  // unless it is the base's
  Flicks end = 0;                         // the last frame ends no sooner than this

  // Throws Error.
  void add_sound(const std::string& file);
};

// Writes the tape atomically. Throws Error.
void write_tape(const TapeDefaults& defaults, LaneInput& input, const std::string& output,
                bool overwrite, const JobReporter& reporter);

}  // namespace animac
