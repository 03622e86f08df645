#pragma once

#include <glm/vec3.hpp>

namespace animac {

// A box on the screen, with its range of depth as z.
struct Box {
  glm::vec3 low, high;
};

}  // namespace animac
