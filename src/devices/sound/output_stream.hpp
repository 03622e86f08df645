#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>

#include "core/base/audio_source.hpp"

namespace animac {

// Totals since a stream began.
struct StreamStats {
  std::int64_t frames = 0;
  double busy_s = 0;  // spent computing them
  std::int64_t dropouts = 0;
  double slowest_s = 0;  // the longest that one buffer took
  bool is_computing = false;
};

// A card's first so many inputs, to be carried by the stream of its outputs.
struct DuplexInputs {
  int channels = 0;
  // Takes whole interleaved frames on the audio thread, and must not wait.
  std::function<void(std::span<const float>)> on_audio;
};

// Pulls samples from a source in real time, from its construction until `stop` or its
// destruction. The source outlives it.
class OutputStream {
 public:
  virtual ~OutputStream() = default;

  // [any]
  virtual StreamStats counts() const noexcept = 0;

  // [any] The time from computing a sample to its leaving the device, as far as the driver knows.
  virtual double latency_s() const noexcept { return 0; }

  // [control] Call once it has played a buffer. Requests real-time priority, and returns false if
  // that was refused.
  virtual bool raise_priority() { return true; }

  // [control] False once the driver knows that it has ended. A stream can also stall unawares, so
  // watch its count of frames too. Throws Error if there is more to say.
  virtual bool alive() = 0;

  // [control] Lets what has been computed play out. Throws Error if the driver does not answer.
  virtual void stop() = 0;
};

// Collects a stream's statistics.
class StreamMeter {
 public:
  // [audio] Times the work of filling one buffer.
  template <class Work>
  void measure(std::size_t frames, const Work& work) noexcept {
    const auto began = std::chrono::steady_clock::now();
    is_computing_ = true;
    work();
    const std::int64_t took_ns =
        std::chrono::nanoseconds(std::chrono::steady_clock::now() - began).count();
    busy_ns_ += took_ns;
    if (took_ns > slowest_ns_) slowest_ns_ = took_ns;
    frames_ += static_cast<std::int64_t>(frames);
    is_computing_ = false;
  }

  // [audio]
  void count_dropout() noexcept ANIMAC_NONBLOCKING { ++dropouts_; }

  // [any]
  StreamStats counts() const noexcept {
    const bool is_computing = is_computing_;  // first, so that if not, its frames are counted
    return {frames_, static_cast<double>(busy_ns_) * 1e-9, dropouts_,
            static_cast<double>(slowest_ns_) * 1e-9, is_computing};
  }

 private:
  std::atomic<std::int64_t> frames_{0};
  std::atomic<std::int64_t> busy_ns_{0};
  std::atomic<std::int64_t> dropouts_{0};
  std::atomic<std::int64_t> slowest_ns_{0};
  std::atomic<bool> is_computing_{false};
};

}  // namespace animac
