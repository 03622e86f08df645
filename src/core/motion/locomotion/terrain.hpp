#pragma once

#include <array>
#include <cstdint>
#include <glm/gtc/quaternion.hpp>

namespace animac::locomotion {

// The most that hills may rise, as a share of their size. Their slope then stays under about a
// half.
inline constexpr double steepest_hills = 1.0 / 6;

// Rolling hills without end, as three waves that cross. A place's own height is ignored.
class Terrain {
 public:
  Terrain() = default;  // level
  // `height` is from the lowest ground to the highest, and `size` about from one hill to the next.
  Terrain(double height, double size, std::uint32_t seed) noexcept;

  double height_at(const glm::dvec3& place) const noexcept;
  // Level, and pointing uphill.
  glm::dvec3 slope_at(const glm::dvec3& place) const noexcept;
  // From level ground to the ground there.
  glm::dquat tilt_at(const glm::dvec3& place) const noexcept;

 private:
  struct Wave {
    glm::dvec3 number{0};  // radians in each unit of length
    double phase = 0, depth = 0;
  };

  std::array<Wave, 3> waves_;
};

}  // namespace animac::locomotion
