#pragma once

#include <functional>
#include <memory>

#include "tape/codec/clock_track.hpp"
#include "tape/file/tape_label.hpp"

namespace animac {

// Fills interleaved frames of sound at the tape's rate, from a sample counted from time 0.
using SoundCallback = std::function<void(std::int64_t first, std::span<float> out)>;

// The origin for a reel whose first frame starts at this time. Every common rate has a sample
// there, so frames keep their sample alignment even without a label.
constexpr Flicks origin_for(Flicks start) noexcept {
  constexpr Flicks grid = flicks_per_s / 300;
  return floor_div(start, grid) * grid;
}

// Writes one file of a tape, a frame at a time. What is written survives a crash or a full disk.
// Every call may throw Error.
class ReelWriter {
 public:
  struct Format {
    LaneList lanes;
    double refresh_hz = 48;  // the fastest that must fit
    int sound_tracks = 0;
  };

  ReelWriter(const std::filesystem::path& path, const TapeLabel& label, const Format& shape,
             bool overwrite);

  // Whether a frame of this span is long enough for its gates. The last gate may be one sample
  // short, since pulses read from a resampled tape are sometimes off by one.
  bool has_room(Flicks start, Flicks end) const noexcept {
    return sample_from(end) - sample_from(start) >= layout_.samples() - 1;
  }

  // Frames must come in order, from the origin on, and satisfy `has_room`. Gaps are left blank.
  void append(const TapeFrame& frame, Flicks end, const SoundCallback& sound = {});

  // Replaces the lanes of a frame already written.
  void rewrite(const TapeFrame& frame);

  Flicks end() const noexcept { return end_; }
  const TapeLayout& layout() const noexcept { return layout_; }
  const std::shared_ptr<RecordingFile>& file() const noexcept { return file_; }

 private:
  std::int64_t sample_from(Flicks time) const noexcept {
    return ceil_div(time - origin_, tape_sample);
  }
  void prepare_block(std::int64_t count, const SoundCallback& sound);

  TapeLayout layout_;
  ClockWord word_;
  Flicks origin_;
  Flicks end_;
  std::shared_ptr<RecordingFile> file_;
  std::int64_t flushed_frames_ = 0;  // samples
  std::vector<float> block_, sound_;
};

}  // namespace animac
