#pragma once

#include "core/base/bounded_vector.hpp"
#include "core/beam/probe.hpp"

namespace animac {

// A bone and all that may hide it. None of them is shaped.
struct ShadowedBone {
  const Solid& solid;
  std::span<const Occluder> occluders;
  RayEnds ray_ends;
  float density;  // of probes, in a unit of view space
};

// Appends the visible spans of rings that have just been cut, slivers and all, and trims the lines
// of those that repeat. It finds what `probe_rings` and `bisect` would. But a ray knows by how much
// it clears a cone, so each occluder is taken alone, and its edges are interpolated.
void subtract_shadows(Rings& rings, const ShadowedBone& bone, BoundedVector<VisibleSpan>& spans,
                      PacedYield& yield) noexcept;

}  // namespace animac
