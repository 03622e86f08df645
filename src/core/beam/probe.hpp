#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/beam/mesh/triangle_grid.hpp"
#include "core/beam/shadow_volume.hpp"

namespace animac {

// A straight path over a bone's skin: round it, along it, or both.
struct Arc {
  static constexpr int max_copies = 15;  // so that their probes fit at once

  ProfilePoint from, to;
  float from_angle, to_angle;
  ProfilePoint step;  // from one copy to the next: a ring may represent its neighbours too
  int repeats;        // copies after the first
};

// Points on one bone's skin, and whether each is visible.
struct Probes {
  static constexpr std::size_t capacity = 1024;
  using Column = std::array<float, capacity + 8>;  // with room to fill out the last vector

  bool is_seen(std::size_t i) const noexcept { return (seen[i / 64] >> i % 64 & 1U) != 0; }

  Column along{}, radius{}, angle{};
  std::array<std::uint64_t, capacity / 64 + 1> seen{};
  bool in_order = false;              // of `along`
  float own_margin = 0;               // how far under its own skin a shaped solid may be seen
  TriangleGrid* triangles = nullptr;  // if any may hide them
  TriangleGrid::Filter filter;

  Column x{}, y{}, z{};  // scratch space for `probe`
  std::array<std::uint8_t, capacity> lanes_seen{};
};

// Steps from visible probes to hidden neighbours, on one axis: along, radius or angle.
struct GapAxis {
  Probes::Column seen, step;
};
using Gaps = std::array<GapAxis, 3>;

// A solid that may hide the probed bone.
struct Occluder {
  const Solid* solid;
  const ShadowVolume* shadow;
  Extent extent;                // the part of the probed bone that it may hide
  std::span<const Cone> cones;  // that may hide it, unless it is shaped

  // Scratch space for `probe` and `bisect`.
  std::size_t first_vector = 0, end_vector = 0;
};

// A ray starts this far off the skin, so that no surface hides itself or its twin.
inline constexpr float ray_lift = 0.002F;

// Places `counts[i]` probes on each copy of arc i, evenly from end to end. Each count is at least
// 2.
void spread(Probes& probes, std::span<const Arc> arcs, std::span<const int> counts) noexcept;

// Fills in `seen` for the first `count` probes, which is at least 1. A point is visible if it is on
// the screen and its ray to the eye meets no occluder.
void probe(Probes& probes, std::size_t count, const Solid& solid, std::span<Occluder> occluders,
           const Lens& lens) noexcept;

// Finds by bisection the visible fraction of each of `count` gaps. Overwrites `probes`.
void bisect(Probes& probes, const Gaps& gaps, std::size_t count, int halvings, const Solid& solid,
            std::span<Occluder> occluders, const Lens& lens, Probes::Column& reached) noexcept;

// Whether the ray from a point in view space to the eye passes through a solid.
bool meets(const Solid& solid, const glm::vec3& point, const Lens& lens) noexcept;

// How far a ray runs: to the eye, or past everything if the eye is at infinity.
inline float ray_length(const Lens& lens) noexcept {
  constexpr float endless = 1e5F;
  return lens.convergence > 1 / endless ? 1 / lens.convergence : endless;
}

}  // namespace animac
