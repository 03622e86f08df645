#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/base/paced_yield.hpp"
#include "core/beam/mesh/triangle_grid.hpp"
#include "core/beam/shadow_volume.hpp"

namespace animac {

class Rings;

// A straight path over a bone's skin: round it, along it, or both.
struct Arc {
  ProfilePoint from, to;
  float from_angle, to_angle;
};

// The visible part of an arc, in fractions of its length.
struct VisibleSpan {
  std::uint32_t arc;
  float from, to;
  std::uint32_t repeats;  // how many of the next rings carry it on, each with its one line
};

// However wide an arc is, it gets no more probes than about this.
inline constexpr float most_steps_round = 60;

// Where rays start and end, in the measure of Cone::Rays.
struct RayEnds {
  float start, end;
};

// Points on one bone's skin, and whether each is visible.
struct Probes {
  static constexpr std::size_t capacity = 1024;
  using Column = std::array<float, capacity + 8>;  // with room to fill out the last vector

  bool is_seen(std::size_t i) const noexcept { return (seen[i / 64] >> i % 64 & 1U) != 0; }

  alignas(32) Column along{}, radius{}, angle{};
  std::array<std::uint64_t, capacity / 64 + 1> seen{};
  float own_margin = 0;               // how far under its own skin a shaped solid may be seen
  TriangleGrid* triangles = nullptr;  // if any may hide them
  TriangleGrid::Filter filter;
  PacedYield yield;

  // Scratch space for the kernels.
  alignas(32) Column x{}, y{}, z{};
  std::array<std::uint8_t, capacity> lanes_seen{};
  RayEnds ray_ends{};
};

// What was found on some neighbouring rings. Each has probes evenly spaced over its near side.
struct RingSight {
  static constexpr std::size_t most_rings = 64;
  static constexpr std::size_t most_vectors = 8;
  static constexpr auto most_steps = static_cast<std::size_t>(most_steps_round) + 2;

  // A bit for each probe. Those past the last are meaningless.
  std::uint64_t hidden_probes(std::size_t ring) const noexcept {
    return std::uint64_t{static_cast<std::uint32_t>(hidden[1][ring])} << 32U |
           static_cast<std::uint32_t>(hidden[0][ring]);
  }

  std::uint32_t rings;
  std::uint64_t facing;  // a bit for each ring that has a near side
  std::uint64_t clear;   // and for some of those, of which nothing is hidden

  // For the others.
  std::array<float, most_rings> steps;  // from the first probe to the last
  std::array<std::array<std::int32_t, most_rings>, 2> hidden;
};

// Steps from visible probes to hidden neighbours, on one axis: along, radius or angle.
struct alignas(32) GapAxis {
  Probes::Column seen, step;
};
using Gaps = std::array<GapAxis, 3>;

// A solid that may hide the probed bone.
struct Occluder {
  const Solid* solid;
  const ShadowVolume* shadow;
  Extent extent;                // the part of the probed bone that it may hide
  std::span<const Cone> cones;  // that may hide it, unless it is shaped

  // Scratch space for the kernels: the vectors of probes that it may hide, and the same for each
  // vector of rings.
  std::size_t first_vector;
  std::array<std::uint8_t, RingSight::most_vectors> firsts;
  std::size_t end_vector;
  std::array<std::uint8_t, RingSight::most_vectors> ends;
};

// A ray starts this far off the skin, so that no surface hides itself or its twin.
inline constexpr float ray_lift = 0.002F;

// Places `counts[i]` probes on arc i, evenly from end to end. Each count is at least 2.
void spread(Probes& probes, std::span<const Arc> arcs, std::span<const int> counts) noexcept;

// Fills in `seen` for the first `count` probes, which is at least 1. A point is visible if it is on
// the screen and its ray to the eye meets no occluder.
void probe(Probes& probes, std::size_t count, const Solid& solid, std::span<Occluder> occluders,
           const Lens& lens) noexcept;

// Probes as many rings from `first` as a sight holds, at `density` steps in a unit of view space.
void probe_rings(Probes& probes, const Rings& rings, std::size_t first, float density,
                 const Solid& solid, std::span<Occluder> occluders, const Lens& lens,
                 RingSight& sight) noexcept;

// Finds by bisection the visible fraction of each of `count` gaps. Overwrites `probes`.
void bisect(Probes& probes, const Gaps& gaps, std::size_t count, int halvings, const Solid& solid,
            std::span<Occluder> occluders, const Lens& lens, Probes::Column& reached) noexcept;

// Whether the ray from a point in view space to the eye passes through a solid.
bool meets(const Solid& solid, const glm::vec3& point, const Lens& lens) noexcept;

inline constexpr float endless_ray = 1e5F;

// How far a ray runs: to the eye, or past everything if the eye is at infinity.
inline float ray_length(const Lens& lens) noexcept {
  return lens.convergence > 1 / endless_ray ? 1 / lens.convergence : endless_ray;
}

inline RayEnds ray_ends(const Lens& lens) noexcept {
  return {ray_lift / std::max(1 - ray_lift * lens.convergence, 1e-9F),
          endless_ray / std::max(1 - endless_ray * lens.convergence, 1.0F)};
}

}  // namespace animac
