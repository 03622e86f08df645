#pragma once

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

namespace animac {

// How much red, green and blue each count toward brightness (ITU-R BT.709).
inline constexpr glm::vec3 luminance_weights{0.2126F, 0.7152F, 0.0722F};

inline float luminance(const glm::vec3& colour) noexcept {
  return glm::dot(colour, luminance_weights);
}

// Converts an sRGB value from 0 to 1 to linear light.
inline float srgb_to_linear(float grey) noexcept {
  return grey <= 0.04045F ? grey / 12.92F : std::pow((grey + 0.055F) / 1.055F, 2.4F);
}

}  // namespace animac
