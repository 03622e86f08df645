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
  static constexpr std::size_t sides = 6;  // of which the first four pass through the eye
  using Column = std::array<float, 8>;     // a whole number of vectors

  ShadowVolume() = default;  // contains everything
  ShadowVolume(const Solid& solid, const Lens& lens) noexcept;

  // The slab across part of a straight bone.
  ShadowVolume(const Solid& solid, Extent level) noexcept;

  // For a bone that is not shaped, the part whose skin may be inside.
  Extent falls_on(const Solid& solid) const noexcept { return part_within(solid, sides); }

  // The part that may be in line with the shadow, before or behind what casts it.
  Extent in_line(const Solid& solid) const noexcept { return part_within(solid, 4); }

  void set(std::size_t side, const glm::vec3& outward, float offset) noexcept;

  Column x{}, y{}, z{}, w{-1, -1, -1, -1, -1, -1, -1, -1};

 private:
  Extent part_within(const Solid& solid, std::size_t planes) const noexcept;
};

// For a bone that is not shaped, the part where its own bulges may hide skin that faces the eye.
Extent own_shadow(const Solid& solid, const Lens& lens) noexcept;

}  // namespace animac
