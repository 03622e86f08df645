#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/beam/shadow_volume.hpp"

namespace animac {

// A straight path over a bone's skin: round it, along it, or both.
struct Arc {
  static constexpr int max_copies = 15;  // so that their probes fit at once

  ProfilePoint from, to;
  float from_angle, to_angle;
  ProfilePoint step;  // from one copy to the next: a ring may stand for its neighbours too
  int repeats;        // copies after the first
};

// Points on one bone's skin, and whether each can be seen.
struct Probes {
  static constexpr std::size_t capacity = 1024;
  using Column = std::array<float, capacity + 8>;  // with room to fill out the last vector

  bool is_seen(std::size_t i) const noexcept { return (seen[i / 64] >> i % 64 & 1U) != 0; }

  Column along{}, radius{}, angle{};
  std::array<std::uint64_t, capacity / 64 + 1> seen{};
  bool in_order = false;  // of `along`
  float own_margin = 0;   // how far under its own skin a shaped solid may be seen

  Column x{}, y{}, z{};  // for `probe` to work in
  std::array<std::uint8_t, capacity> lanes_seen{};
};

// The ways from probes that were seen to neighbours that were not: along, radius and angle.
struct GapAxis {
  Probes::Column seen, step;
};
using Gaps = std::array<GapAxis, 3>;

// A solid that may be in the way.
struct Occluder {
  const Solid* solid;
  const ShadowVolume* shadow;
  Extent extent;                // of the probed bone, that it may hide
  std::span<const Cone> cones;  // that may do so, unless it is shaped

  // For `probe` and `bisect` to work in.
  std::size_t first_vector = 0, end_vector = 0;
};

// A ray starts this far off the skin, so that no surface hides itself or its twin.
inline constexpr float ray_lift = 0.002F;

// Places so many probes on each copy of each arc, evenly from end to end. Each count is at least 2.
void spread(Probes& probes, std::span<const Arc> arcs, std::span<const int> counts) noexcept;

// Fills in `seen` for the first `count` probes, which is at least 1. A point is seen if it is on
// the screen and its ray to the eye meets no obstacle.
void probe(Probes& probes, std::size_t count, const Solid& solid, std::span<Occluder> occluders,
           const Lens& lens) noexcept;

// Finds, by so many halvings, the share of each of `count` gaps that is seen. It spoils `probes`.
void bisect(Probes& probes, const Gaps& gaps, std::size_t count, int halvings, const Solid& solid,
            std::span<Occluder> occluders, const Lens& lens, Probes::Column& reached) noexcept;

// `probe` without vectors or shadows, for solids that are not shaped, to check it by.
void probe_scalar(Probes& probes, std::size_t count, const Solid& solid,
                  std::span<const Occluder> occluders, const Lens& lens) noexcept;

// Whether the ray from a point in view space to the eye passes through a solid.
bool meets(const Solid& solid, const glm::vec3& point, const Lens& lens) noexcept;

// How far a ray runs: to the eye, or past everything if the eye is at infinity.
inline float ray_length(const Lens& lens) noexcept {
  constexpr float endless = 1e5F;
  return lens.convergence > 1 / endless ? 1 / lens.convergence : endless;
}

}  // namespace animac
