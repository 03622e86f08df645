#pragma once

#include "core/base/queue.hpp"
#include "hosts/plugin/core/host_values.hpp"

namespace animac {

// Keeps the host's values until the engine reaches them. A frame takes those at its own first
// sample, so a host that times its automation gets the same picture at any block size. It is the
// audio thread's.
class AutomationTrack {
 public:
  AutomationTrack();

  // Takes those of a block that starts at the engine's sample `first`. Each of the host's samples
  // is `scale` of the engine's.
  void add(const HostValues& host, std::size_t host_samples, std::int64_t first,
           double scale) noexcept;

  // Makes `for_frame` hold the values at this sample, which is no earlier than the last.
  void move_to(std::int64_t sample) noexcept;
  std::span<const float> for_frame() const noexcept { return for_frame_; }

 private:
  using Segment = HostValues::Segment;

  void push(const Segment& segment) noexcept;

  std::size_t blackout_;
  float blacked_out_;
  Queue<Segment> segments_{32768};  // what does not fit is made up for at the next block's start
  std::vector<float> pushed_, reached_, for_frame_;
};

}  // namespace animac
