#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <utility>

#include "core/base/maths.hpp"
#include "core/base/queue.hpp"

namespace animac {

inline constexpr int max_inputs = 32;

// Interleaved input samples.
struct AudioBlock {
  std::span<const float> samples;
  std::size_t channels;
  double rate_hz;
  double start_s;

  std::size_t frames() const noexcept { return samples.size() / channels; }
  double time_s(std::size_t frame) const noexcept {
    return start_s + static_cast<double>(frame) / rate_hz;
  }

  // Clamped to ±1, and 0 for a missing channel.
  float at(std::size_t frame, std::size_t channel) const noexcept {
    return channel < channels ? safe_sample(samples[frame * channels + channel]) : 0;
  }
};

// Carries audio to the engine, at the audio's own rate.
class AudioFeed {
 public:
  // A file is read in step with the engine's time. A device's audio is read as it arrives, so its
  // clock may drift from the engine's.
  enum class Pace { file, device };

  // [stopped] `prefetch` fills a file's feed. It is called only where blocking is allowed.
  AudioFeed(Pace pace, double rate_hz, int channels, std::function<void()> prefetch = {})
      : pace_(pace),
        rate_hz_(rate_hz),
        channels_(static_cast<std::size_t>(channels)),
        prefetch_(std::move(prefetch)),
        queue_(static_cast<std::size_t>(rate_hz * (pace == Pace::file ? 1 : 0.25)) * channels_),
        block_(block_frames * channels_) {}

  // [any]
  Pace pace() const noexcept { return pace_; }
  double rate_hz() const noexcept { return rate_hz_; }
  std::size_t channels() const noexcept { return channels_; }

  // [sender] Whole frames.
  Queue<float>& queue() noexcept { return queue_; }
  void prefetch() const {
    if (prefetch_) prefetch_();
  }

  // [stopped] Passes over a file's sound up to this time.
  void skip_to(double time_s) {
    for (std::int64_t before = -1;
         pace_ == Pace::file && std::exchange(before, consumed_) != consumed_;) {
      prefetch();
      consume_until(time_s, [](const AudioBlock&) {});
    }
  }

  // [audio] Passes all the audio before this time to the callback.
  template <class Process>
  void consume_until(double time_s, const Process& process_audio) noexcept {
    const auto waiting = static_cast<std::int64_t>(queue_.waiting() / channels_);
    const auto due = static_cast<std::int64_t>(time_s * rate_hz_);
    if (pace_ == Pace::device) consumed_ = due - waiting;
    for (const std::int64_t end = std::min(due, consumed_ + waiting); consumed_ < end;) {
      const auto frames = std::min(static_cast<std::size_t>(end - consumed_), block_frames);
      const auto block = std::span(block_).first(frames * channels_);
      queue_.pop(block);
      process_audio(
          AudioBlock{block, channels_, rate_hz_, static_cast<double>(consumed_) / rate_hz_});
      consumed_ += static_cast<std::int64_t>(frames);
    }
  }

 private:
  static constexpr std::size_t block_frames = 256;

  Pace pace_;
  double rate_hz_;
  std::size_t channels_;
  std::function<void()> prefetch_;
  Queue<float> queue_;
  std::vector<float> block_;
  std::int64_t consumed_ = 0;
};

}  // namespace animac
