#pragma once

#include <array>

#include "core/beam/solid.hpp"

namespace animac {

// Part of a bone's axis.
struct Extent {
  float from, to;

  bool empty() const noexcept { return !(from <= to); }
};

// The part of view space that a solid may hide, as a box of planes round its shadow from the eye.
// A point is inside if x·X + y·Y + z·Z + w is negative for each.
struct ShadowVolume {
  static constexpr std::size_t sides = 6;
  static constexpr std::size_t sides_through_eye = 4;  // which come first
  static constexpr float leeway = 1e-4F;               // for rounding
  using Column = std::array<float, 8>;                 // a whole number of vectors

  ShadowVolume() = default;  // contains everything
  ShadowVolume(const Solid& solid, const Lens& lens) noexcept;

  // The slab across part of a straight bone.
  ShadowVolume(const Solid& solid, Extent level) noexcept;

  void set(std::size_t side, const glm::vec3& outward, float offset) noexcept;

  Column x{}, y{}, z{}, w{-1, -1, -1, -1, -1, -1, -1, -1};
};

// For a bone that is not shaped, the part where its own bulges may hide skin that faces the eye.
Extent own_shadow(const Solid& solid, const Lens& lens) noexcept;

}  // namespace animac
