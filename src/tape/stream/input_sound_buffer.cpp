#include "tape/stream/input_sound_buffer.hpp"

namespace animac {

InputSoundBuffer::InputSoundBuffer(const RecordFeed::Setup& setup, Flicks start)
    : tracks_(setup.sound_tracks),
      rate_hz_(setup.sound_rate_hz),
      start_(start),
      resampler_(rate_hz_, tape_rate_hz, setup.sound_tracks),
      first_(ceil_div(start, tape_sample)) {}

void InputSoundBuffer::add(std::span<const float> block, Flicks time) {
  const double block_s =
      static_cast<double>(block.size()) / static_cast<double>(tracks_) / rate_hz_;
  longest_block_s_ = std::clamp(block_s, longest_block_s_, 0.25);
  const double lacking_s = to_seconds(time - start_) - heard_s_ - block_s;
  const double jitter_s = 0.03 + longest_block_s_;
  if (lacking_s < -jitter_s) return;
  if (lacking_s > jitter_s) add_silence(lacking_s);
  resampler_.process(block, ready_);
  heard_s_ += block_s;
}

void InputSoundBuffer::add_silence(double length_s) {
  const auto frames = static_cast<std::size_t>(length_s * rate_hz_);
  resampler_.process(std::vector<float>(frames * tracks_), ready_);
  heard_s_ += static_cast<double>(frames) / rate_hz_;
}

bool InputSoundBuffer::reaches(Flicks time) const noexcept {
  return first_ + static_cast<std::int64_t>(ready_.size() / tracks_) >= ceil_div(time, tape_sample);
}

void InputSoundBuffer::read(std::int64_t first, std::span<float> out) {
  const auto tracks = static_cast<std::int64_t>(tracks_);
  const std::int64_t past =
      std::clamp<std::int64_t>((first - first_) * tracks, 0, std::ssize(ready_));
  ready_.erase(ready_.begin(), ready_.begin() + past);
  first_ += past / tracks;
  std::ranges::fill(out, 0.0F);
  out = out.subspan(std::clamp<std::int64_t>((first_ - first) * tracks, 0, std::ssize(out)));
  std::copy_n(ready_.begin(), std::min(ready_.size(), out.size()), out.begin());
}

}  // namespace animac
