#pragma once

#include <array>
#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>

#include "core/rig/param_table.hpp"

namespace animac {

// The axis of one bone, in the axes that its angles are measured in. A wave on those angles bends
// it: theta and phi are functions of s, which runs from 0 to 1, and the axis is their integral.
class Spine {
 public:
  static constexpr std::size_t cells = 96;
  using Points = std::array<glm::dvec3, cells + 1>;

  Spine(const Values& values, std::size_t bone) noexcept;

  static bool is_bent(const Values& values, std::size_t bone) noexcept {
    return values[param_id("bone.*.bend_theta", bone)] != 0 ||
           values[param_id("bone.*.bend_phi", bone)] != 0;
  }

  // The columns u, d and v, before any wring.
  glm::dmat3 start_axes() const noexcept;
  glm::dmat3 end_axes() const noexcept;

  // Evenly spaced along it, from the origin, for a length of 1.
  Points points() const noexcept;

 private:
  double wave(double s) const noexcept;
  glm::dmat3 axes(double s) const noexcept;
  glm::dvec3 heading(double s) const noexcept;
  glm::dvec3 stride(double from, double to) const noexcept;

  double theta_deg_, phi_deg_, twist_deg_;
  double bend_theta_deg_, bend_phi_deg_;
  BendWave wave_;
  double cycles_, first_cycle_;
};

}  // namespace animac
