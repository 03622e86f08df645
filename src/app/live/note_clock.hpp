#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdint>

namespace animac {

// Gives live notes a steady delay of one buffer. Played as soon as possible, they would all fall on
// the starts of buffers, and an even run would limp.
class NoteClock {
 public:
  using Time = std::chrono::steady_clock::time_point;

  // [audio] These samples are about to be computed. With none, notes are not delayed.
  void start_buffer(std::int64_t first, std::int64_t samples, double rate_hz, Time time) noexcept {
    const std::int64_t end = first + samples;
    rate_hz_ = rate_hz;
    origin_ = static_cast<double>(end) - rate_hz * seconds(time);
    latest_ = samples > 0 ? end + 2 * samples : 0;
  }

  // [any] For a note that is played `ahead_s` after `time`. It may have gone by.
  std::int64_t sample_at(Time time, double ahead_s = 0) const noexcept {
    return std::min<std::int64_t>(std::llround(origin_ + rate_hz_ * (seconds(time) + ahead_s)),
                                  latest_);
  }
  // [any] No note so far has been given a later sample.
  std::int64_t latest() const noexcept { return latest_; }

 private:
  static double seconds(Time time) noexcept {
    return std::chrono::duration<double>(time.time_since_epoch()).count();
  }

  std::atomic<double> rate_hz_{0};
  std::atomic<double> origin_{0};  // the sample for time 0
  std::atomic<std::int64_t> latest_{0};
};

}  // namespace animac
