#pragma once

#include <algorithm>
#include <vector>

#include "core/base/audio_source.hpp"
#include "core/base/queue.hpp"

namespace animac {

// Passes a source through, and keeps a copy of its samples for one view. A view that falls behind
// misses some, without affecting the source.
class Tap final : public AudioSource {
 public:
  // [stopped]
  Tap(AudioSource& source, std::size_t capacity_frames)
      : source_(source), queue_(capacity_frames * source.channels()), taken_(queue_.capacity()) {}

  // [any]
  int channels() const noexcept override { return source_.channels(); }

  // [audio]
  void process(std::span<float> out) noexcept ANIMAC_NONBLOCKING override {
    source_.process(out);
    queue_.push(std::span<const float>(out));
  }

  // [view] The whole sample frames that have come since the last call. Valid until the next.
  std::span<const float> take() noexcept { return {taken_.data(), queue_.pop(taken_)}; }

 private:
  AudioSource& source_;
  Queue<float> queue_;
  std::vector<float> taken_;
};

}  // namespace animac
