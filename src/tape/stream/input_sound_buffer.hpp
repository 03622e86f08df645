#pragma once

#include "core/deck/record_feed.hpp"
#include "media/resampler.hpp"

namespace animac {

// Buffers live input sound, resampled to the tape's rate and aligned with the frames, until they
// are written.
class InputSoundBuffer {
 public:
  // `start` is the time of the first sample.
  InputSoundBuffer(const RecordFeed::Setup& setup, Flicks start);

  // Adds the input that arrived before a frame starting at `time`. If the input has stalled or
  // drifted, silence is inserted or the block is dropped.
  void add(std::span<const float> block, Flicks time);
  void add_silence(double length_s);

  bool reaches(Flicks time) const noexcept;
  // Discards the samples before `first`.
  void read(std::int64_t first, std::span<float> out);

 private:
  std::size_t tracks_;
  double rate_hz_;
  Flicks start_;
  Resampler resampler_;
  double heard_s_ = 0;
  double longest_block_s_ = 0;
  std::vector<float> ready_;
  std::int64_t first_;  // index of the first of those, from time 0
};

}  // namespace animac
