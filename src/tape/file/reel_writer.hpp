#pragma once

#include <functional>
#include <memory>

#include "tape/file/tape_label.hpp"
#include "tape/codec/clock_track.hpp"

namespace animac {

// Fills interleaved frames of sound at the tape's rate, from a sample counted from time 0.
using SoundSupply = std::function<void(std::int64_t first, std::span<float> out)>;

// The origin for a reel whose first frame starts at this time. Every usual rate has a sample there,
// so that even with no label the frames keep their places among the samples.
constexpr Flicks origin_for(Flicks start) noexcept {
  constexpr Flicks grid = flicks_per_s / 300;
  return floor_div(start, grid) * grid;
}

// Writes one file of a tape, a frame at a time. It keeps what it has whatever happens. Everything
// throws Error.
class ReelWriter {
 public:
  struct Shape {
    LaneList lanes;
    double refresh_hz = 48;  // the fastest that must fit
    int sound_tracks = 0;
  };

  ReelWriter(const std::filesystem::path& path, const TapeLabel& label, const Shape& shape,
             bool overwrite);

  // Whether a frame that ends then is long enough for its gates. The closing one can spare a
  // sample, as pulses that were read from a resampled tape are a sample out now and then.
  bool has_room(Flicks start, Flicks end) const noexcept {
    return sample_from(end) - sample_from(start) >= layout_.samples() - 1;
  }

  // Frames come in order, from the origin on, and each has room. Any gap before one is left blank.
  void append(const TapeFrame& frame, Flicks end, const SoundSupply& sound = {});

  // Gives a frame that is there other lanes.
  void rewrite(const TapeFrame& frame);

  Flicks end() const noexcept { return end_; }
  const Layout& layout() const noexcept { return layout_; }
  const std::shared_ptr<RecordingFile>& file() const noexcept { return file_; }

 private:
  std::int64_t sample_from(Flicks time) const noexcept {
    return ceil_div(time - origin_, tape_sample);
  }
  void lay_blank(std::int64_t count, const SoundSupply& sound);

  Layout layout_;
  ClockWord word_;
  Flicks origin_;
  Flicks end_;
  std::shared_ptr<RecordingFile> file_;
  std::int64_t secured_ = 0;  // samples
  std::vector<float> block_, sound_;
};

}  // namespace animac
