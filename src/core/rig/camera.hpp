#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "core/rig/param_table.hpp"

namespace animac {

// Projects view space onto the screen. View space is the world rotated and zoomed, so its units are
// the screen's and its z is the depth signal.
struct Lens {
  // The near plane, as a fraction of the eye's distance.
  static constexpr float nearest = 0.02F;

  float convergence = 0;  // one over the eye's depth
  glm::vec2 pan{0};

  bool sees(float depth) const noexcept { return 1 - convergence * depth > nearest; }
  float magnification(float depth) const noexcept {
    const float distance = 1 - convergence * depth;
    return 1 / (distance > nearest ? distance : nearest);
  }
  glm::vec2 project(const glm::vec3& point) const noexcept {
    return glm::vec2(point) * magnification(point.z) + pan;
  }
  // Of about unit length: the eye is 1 / convergence times this away.
  glm::vec3 toward_eye(const glm::vec3& point) const noexcept {
    return glm::vec3(0, 0, 1) - convergence * point;
  }
};

// Transforms the world into view space, and holds the lens.
struct Camera {
  explicit Camera(const Values& values) noexcept;

  glm::dvec3 to_view(const glm::dvec3& world) const noexcept { return zoom * (turn * world); }

  glm::dmat3 turn;
  double zoom;
  Lens lens;
};

}  // namespace animac
