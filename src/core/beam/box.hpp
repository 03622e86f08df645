#pragma once

#include <glm/common.hpp>
#include <glm/vec3.hpp>

namespace animac {

// A box on the screen, with its range of depth as z.
struct Box {
  glm::vec3 low, high;
};

inline Box around(const Box& a, const Box& b) noexcept {
  return {glm::min(a.low, b.low), glm::max(a.high, b.high)};
}

}  // namespace animac
