#pragma once

#include <cstdint>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <span>

#include "core/base/bounded_vector.hpp"
#include "core/base/maths.hpp"
#include "core/rig/camera.hpp"

namespace animac {

// *Screen space* is a place on the screen, with a depth that is magnified as that place is. Planes
// stay flat in it, and every ray to the eye runs along Z.
inline glm::vec3 to_screen_space(const glm::vec3& point, const Lens& lens) noexcept {
  return point * lens.magnification(point.z) + glm::vec3(lens.pan, 0);
}

inline glm::vec3 from_screen_space(const glm::vec3& point, const Lens& lens) noexcept {
  return (point - glm::vec3(lens.pan, 0)) / std::max(1 + lens.convergence * point.z, 1e-6F);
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

// Unbroken lines in screen space.
struct Runs {
  struct Run {
    std::uint32_t first, end;
    float length;  // on the screen
  };

  explicit Runs(std::size_t max_points) : points(max_points), runs(max_points / 2) {}

  void clear() noexcept {
    points.clear();
    runs.clear();
  }

  MeshLine line(const Run& run) const noexcept {
    return {points.begin() + run.first, run.end - run.first};
  }

  static bool coincide(const LinePoint& a, const LinePoint& b) noexcept {
    return glm::dot(a.at - b.at, a.at - b.at) < 1e-10F;
  }

  // Continues the last run if it ends at `from`. Points too close to tell apart are left out.
  void add(const LinePoint& from, const LinePoint& to) noexcept {
    constexpr float finest = 0.012F;
    if (points.room() < 2) return;
    const float length = distance_2d(from.at, to.at);
    if (runs.empty() || !coincide(points.back(), from)) {
      runs.push_back({static_cast<std::uint32_t>(points.size()), 0, 0});
      points.push_back(from);
    } else if (const glm::vec3& before = points[points.size() - 2].at;
               distance_2d(before, from.at) + length < finest) {
      points.pop_back();
    }
    points.push_back(to);
    runs.back().end = static_cast<std::uint32_t>(points.size());
    runs.back().length += length;
  }

  BoundedVector<LinePoint> points;
  BoundedVector<Run> runs;
};

}  // namespace animac
