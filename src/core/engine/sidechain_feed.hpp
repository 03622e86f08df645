#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "core/base/queue.hpp"
#include "core/deck/frame.hpp"

namespace animac {

// Carries a sound file to the beam's ear, as a tape would hold it. It flows only once it is asked
// for, so that a rig with no modulators pays nothing for it.
class SidechainFeed {
 public:
  // [stopped] `top_up` fills it. It is called only where waiting does no harm.
  SidechainFeed(int channels, std::function<void()> prefetch)
      : channels_(static_cast<std::size_t>(channels)),
        prefetch_(std::move(prefetch)),
        queue_(tape_rate_hz * channels_) {}

  // [any]
  std::size_t channels() const noexcept { return channels_; }

  // [sender] The sample that the queue is to begin with, once there is one. Then whole frames.
  std::optional<std::int64_t> first() const noexcept {
    const std::int64_t first = first_;
    return first < 0 ? std::nullopt : std::optional(first);
  }
  Queue<float>& queue() noexcept { return queue_; }
  void prefetch() const { prefetch_(); }

  // [audio] Only the first call counts.
  void ask_from(std::int64_t sample) noexcept {
    if (first_ < 0) first_ = next_ = std::max<std::int64_t>(sample, 0);
  }

  // [audio] Never goes back. What has not come in time is left as it is, and skipped later.
  void read(std::int64_t first, std::span<float> out) noexcept {
    ask_from(first);
    for (; next_ < first && queue_.waiting() > 0; ++next_) {
      for (std::size_t channel = 0; channel < channels_; ++channel) queue_.pop();
    }
    if (next_ == first) next_ += static_cast<std::int64_t>(queue_.pop(out) / channels_);
  }

 private:
  std::size_t channels_;
  std::function<void()> prefetch_;
  Queue<float> queue_;
  std::atomic<std::int64_t> first_{-1};
  std::int64_t next_ = 0;
};

}  // namespace animac
