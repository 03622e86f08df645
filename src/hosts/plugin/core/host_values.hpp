#pragma once

#include <atomic>

#include "core/base/bounded_vector.hpp"
#include "hosts/plugin/core/host_parameters.hpp"

namespace animac {

// The values of the host's parameters, and how they change within a block.
class HostValues {
 public:
  struct Point {
    double sample;
    float value;
  };
  struct Segment {
    std::size_t index;
    Point from, to;
  };

  HostValues();

  // [any] These ignore a parameter that does not exist, and hold a value within its range.
  void set(std::size_t index, float value) noexcept;
  float get(std::size_t index) const noexcept;

  // [audio] Sets one at a sample of the next block, later than its last. If it `ramps`, it comes in
  // a straight line from that.
  void schedule(std::size_t index, std::size_t offset, float value, bool ramps) noexcept;

  // [audio] Of the next block.
  float at_block_start(std::size_t index) const noexcept {
    return lanes_[index].first.value_or(get(index));
  }
  std::span<const Segment> segments() const noexcept {
    return {segments_.begin(), segments_.end()};
  }
  void end_block() noexcept;

 private:
  struct Lane {
    std::atomic<float> latest{0};
    std::optional<float> first;  // at the start of a block in which it is scheduled
    double latest_offset = 0;
  };

  std::span<const HostParameter> parameters_ = host_parameters();
  std::vector<Lane> lanes_;
  BoundedVector<Segment> segments_{16384};
};

}  // namespace animac
