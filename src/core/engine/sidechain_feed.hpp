#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "core/base/queue.hpp"
#include "core/deck/frame.hpp"

namespace animac {

// Carries an audio file to the sidechain, at the tape's rate. It starts only on request, so that it
// costs nothing for a rig with no modulators.
class SidechainFeed {
 public:
  // [stopped] `prefetch` fills it. It is called only where blocking is allowed.
  SidechainFeed(int channels, std::function<void()> prefetch)
      : channels_(static_cast<std::size_t>(channels)),
        prefetch_(std::move(prefetch)),
        queue_(tape_rate_hz * channels_) {}

  // [any]
  std::size_t channels() const noexcept { return channels_; }

  // [sender] The sample at which the queue must begin, once it is requested. Push whole frames.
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

  // [audio] `first` must not decrease. Samples that are late are left unwritten, and skipped later.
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
