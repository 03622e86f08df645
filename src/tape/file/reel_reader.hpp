#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/base/diagnostic.hpp"
#include "tape/codec/clock_track.hpp"
#include "tape/file/audio_reader.hpp"

namespace animac {

// Finds the frames in one tape file from its signal alone, so that it survives audio editors.
class ReelReader {
 public:
  // `origin` is the time of the first sample. Throws Error, naming `place`, if it has no clock,
  // lacks tracks or is of a later version.
  ReelReader(std::shared_ptr<AudioReader> tracks, Flicks origin, std::size_t reel,
             const SourceLocation& place);

  const ClockWord& word() const noexcept { return word_; }  // from the first frame
  const TapeLayout& layout() const noexcept { return layout_; }
  const std::shared_ptr<AudioReader>& tracks() const noexcept { return tracks_; }
  Flicks origin() const noexcept { return origin_; }
  Flicks end() const noexcept { return time_of(static_cast<double>(tracks_->frames())); }

  // Appends the undamaged frames that start in [from, to).
  void scan(Flicks from, Flicks to, std::vector<TapeFrame>& frames);

  // Whether any control track has a step between these times. Droop and DC offset do not count.
  bool has_signal(Flicks from, Flicks to);

 private:
  TapeLayout first_layout(const SourceLocation& place);
  // Those that are damaged have no lanes.
  std::vector<TapeFrame> all_frames(Flicks from, Flicks to);
  TapeSamples read(std::int64_t first, std::int64_t count);
  std::int64_t sample_at(Flicks time) const noexcept;
  Flicks time_of(double sample) const noexcept;
  std::int64_t samples_in(int gates) const noexcept;

  std::shared_ptr<AudioReader> tracks_;
  Flicks origin_;
  std::size_t reel_;
  std::vector<float> block_;
  ClockWord word_;
  double gain_ = 1;  // of the first pulse
  TapeLayout layout_;
};

}  // namespace animac
