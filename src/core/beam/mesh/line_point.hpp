#pragma once

#include <cstdint>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <span>

#include "core/base/maths.hpp"
#include "core/rig/camera.hpp"

namespace animac {

// *Screen space* is a place on the screen, with a depth that is magnified as that place is. Planes
// stay flat in it, and every ray to the eye runs along Z.
inline glm::vec3 to_screen_space(const glm::vec3& point, const Lens& lens) noexcept {
  return point * lens.magnification(point.z) + glm::vec3(lens.pan, 0);
}

inline glm::vec3 from_screen_space(const glm::vec3& point, const Lens& lens) noexcept {
  return (point - glm::vec3(lens.pan, 0)) * (1 / std::max(1 + lens.convergence * point.z, 1e-6F));
}

// Positive where the eye sees, and linear in view space.
inline float before_near_plane(const glm::vec3& point, const Lens& lens) noexcept {
  return 1 - Lens::nearest - lens.convergence * point.z;
}

inline float cross_2d(const glm::vec2& a, const glm::vec2& b) noexcept {
  return a.x * b.y - a.y * b.x;
}

inline float distance_2d(const glm::vec2& a, const glm::vec2& b) noexcept {
  return glm::distance(a, b);
}

// From -1 to 1, as atan2 goes from -pi to pi, but far quicker.
inline float rough_angle(float y, float x) noexcept {
  return std::copysign(1 - x / (std::abs(x) + std::abs(y) + 1e-9F), y) / 2;
}

// A point of a line on a mesh: in view space until it is clipped, and then in screen space.
struct LinePoint {
  glm::vec3 at;
  float slack;  // how far under a face it may lie and still show
  float light;
  std::uint16_t limb;  // as in MeshLook
  std::uint16_t row;   // of a slice
  // A smooth contour may lie just inside the faces' own outline, so it also shows if it would when
  // moved this far.
  glm::vec2 outward;

  LinePoint toward(const LinePoint& other, float share) const noexcept {
    return {glm::mix(at, other.at, share),
            mix(slack, other.slack, share),
            mix(light, other.light, share),
            share < 0.5F ? limb : other.limb,
            row,
            glm::mix(outward, other.outward, share)};
  }
};

using MeshLine = std::span<const LinePoint>;

}  // namespace animac
