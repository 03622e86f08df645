#pragma once

#include <glm/mat3x3.hpp>

#include "core/base/maths.hpp"

namespace animac {

enum class Axis { x, y, z };

// A right-handed rotation.
inline glm::dmat3 rotation(Axis axis, double degrees) noexcept {
  glm::dmat3 matrix(1);
  if (degrees == 0) return matrix;
  const double angle = radians(centred_deg(degrees));
  const int i = (static_cast<int>(axis) + 1) % 3;
  const int j = (static_cast<int>(axis) + 2) % 3;
  matrix[i][i] = matrix[j][j] = std::cos(angle);
  matrix[i][j] = std::sin(angle);
  matrix[j][i] = -matrix[i][j];
  return matrix;
}

// A bone's u, d and v, as columns.
inline glm::dmat3 bone_axes(double theta_deg, double phi_deg, double twist_deg) noexcept {
  return rotation(Axis::y, -theta_deg) * rotation(Axis::z, -phi_deg) *
         rotation(Axis::y, -twist_deg);
}

}  // namespace animac
