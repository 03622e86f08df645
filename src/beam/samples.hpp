#pragma once

#include <vector>

#include "base/beam_block.hpp"

namespace animac {

// Where a frame lies among the samples. It need not start or end on one.
struct FrameTiming {
  float length = 0;        // in samples
  float first_sample = 0;  // how long after the frame's start that comes: 0 up to 1
  std::size_t samples = 0;
  bool odd = false;  // for interlace
};

// One frame's ideal samples.
struct Samples {
  // Vector loops may write this far past the last sample.
  static constexpr std::size_t slack = 16;

  explicit Samples(std::size_t capacity)
      : x(capacity + slack), y(x.size()), z(x.size()), depth(x.size()), sync(x.size()) {}

  BeamBlock block(std::size_t first, std::size_t size) const noexcept {
    return {&x[first], &y[first], &z[first], &depth[first], &sync[first], size};
  }

  std::vector<float> x, y, z, depth, sync;
};

}  // namespace animac
