#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <vector>

namespace animac {

// Lines for a bone to carry, at several levels of detail. X is right, Y up and Z toward the eye.
// The whole is centred on the origin, and its greatest extent is 1.
struct LineArt {
  // Paths in the order and the direction that the beam takes them.
  struct Level {
    std::vector<glm::vec3> points;
    std::vector<std::uint32_t> ends;  // of each path in `points`. A path has two points or more.
    float length = 0;                 // of all the paths

    // How many samples draw it cleanly, if its greatest extent is `size` on the screen.
    float samples(float size) const noexcept {
      constexpr float stride = 0.022F;  // any faster, and the card's filter rounds the corners
      constexpr float per_jump = 6;
      constexpr float per_point = 0.6F;
      return length * size / stride + per_jump * static_cast<float>(ends.size()) +
             per_point * static_cast<float>(points.size());
    }
  };

  glm::vec3 extent{0};
  std::vector<Level> levels;  // all of it first, and then each simpler than the last

  // The finest that fits in so many samples, or else the simplest.
  std::size_t level_for(float samples, float size) const noexcept {
    std::size_t level = 0;
    while (level + 1 < levels.size() && levels[level].samples(size) > samples) ++level;
    return level;
  }
};

}  // namespace animac
