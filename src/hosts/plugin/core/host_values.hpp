#pragma once

#include <atomic>

#include "core/base/bounded_vector.hpp"
#include "hosts/plugin/core/host_parameters.hpp"

namespace animac {

// The values of the host's parameters. A frame takes those at its own first sample, so a host that
// times its automation gets the same picture at any block size.
class HostValues {
 public:
  HostValues();

  // [any] These ignore a parameter that does not exist, and hold a value within its range.
  void set(std::size_t index, float value) noexcept;
  float get(std::size_t index) const noexcept;

  // [audio] Sets one at a sample of the next block, later than its last. If it `ramps`, it comes in
  // a straight line from that.
  void schedule(std::size_t index, std::size_t offset, float value, bool ramps) noexcept;

  // [audio] Makes `for_frame` hold the values at this sample of the block.
  void move_to(std::size_t offset) noexcept;
  void end_block() noexcept;

  std::span<const float> for_frame() const noexcept { return for_frame_; }

 private:
  struct Point {
    double offset;
    float value;
  };
  struct Segment {
    std::size_t index;
    Point from, to;
  };
  struct Lane {
    std::atomic<float> latest{0};
    std::optional<float> first;  // at the start of a block in which it is scheduled
    double latest_offset = 0;
  };

  std::span<const HostParameter> parameters_ = host_parameters();
  std::size_t blackout_;
  std::vector<Lane> lanes_;
  BoundedVector<Segment> segments_{16384};
  std::vector<float> for_frame_;
};

}  // namespace animac
