#pragma once

#include <array>
#include <span>

#include "beam/solid.hpp"

namespace animac {

// Points on one bone's skin, and whether each can be seen.
struct Probes {
  static constexpr std::size_t capacity = 1024;
  using Column = std::array<float, capacity + 8>;  // with room to fill out the last vector

  Column along{}, radius{}, angle{};
  Column seen{};         // 1 or 0
  float own_margin = 0;  // how far under its own skin a shaped solid may be seen
};

// A ray starts this far off the skin, so that no surface hides itself or its twin.
inline constexpr float ray_lift = 0.002F;

// Fills in `seen` for the first `count` probes, which is at least 1. A point is seen if it is on
// the screen and its ray to the eye meets none of `screens`.
void probe(Probes& probes, std::size_t count, const Solid& solid,
           std::span<const Solid* const> screens, const Lens& lens) noexcept;

// The same without vectors, for solids that are not shaped, to check it by.
void probe_scalar(Probes& probes, std::size_t count, const Solid& solid,
                  std::span<const Solid* const> screens, const Lens& lens) noexcept;

// Whether the ray from a point in view space to the eye passes through a solid.
bool meets(const Solid& solid, const glm::vec3& point, const Lens& lens) noexcept;

// How far a ray runs: to the eye, or past everything if the eye is at infinity.
inline float ray_length(const Lens& lens) noexcept {
  constexpr float endless = 1e5F;
  return lens.convergence > 1 / endless ? 1 / lens.convergence : endless;
}

}  // namespace animac
