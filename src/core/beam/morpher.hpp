#pragma once

#include <glm/vec4.hpp>
#include <span>
#include <vector>

#include "core/beam/samples.hpp"

namespace animac {

// Turns one closed drawing into another: each point goes straight to the point that the other has
// at the same time in the frame.
class Morpher {
 public:
  struct Blend {
    float share;  // of the way
    float size;
    // Half way, the fine lines of both would be a tangle. So they melt into the path that they lie
    // along, and form again.
    bool melts;
  };

  explicit Morpher(std::size_t max_samples) : points_(max_samples) {}

  // Both have `count` samples, and `to` is replaced.
  void morph(const Samples& from, const Blend& blend, std::size_t count, Samples& to) noexcept;

 private:
  std::vector<glm::vec4> points_;  // X, Y, depth and Z
};

}  // namespace animac
