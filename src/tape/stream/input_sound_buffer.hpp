#pragma once

#include "core/deck/record_feed.hpp"
#include "media/resampler.hpp"

namespace animac {

// Sound that came in live, kept at the tape's rate and in step with the frames until they are
// written.
class InputSoundBuffer {
 public:
  // Its first sample stands for this time.
  InputSoundBuffer(const RecordFeed::Setup& setup, Flicks start);

  // What came before a frame that starts at `time`. If the input has stalled or drifted, silence
  // is put in or the block left out.
  void add(std::span<const float> block, Flicks time);
  void add_silence(double length_s);

  bool reaches(Flicks time) const noexcept;
  // What came before `first` is forgotten.
  void read(std::int64_t first, std::span<float> out);

 private:
  std::size_t tracks_;
  double rate_hz_;
  Flicks start_;
  Resampler resampler_;
  double heard_s_ = 0;
  double longest_block_s_ = 0;
  std::vector<float> ready_;
  std::int64_t first_;  // of those, counted from time 0
};

}  // namespace animac
