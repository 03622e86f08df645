#pragma once

#include "core/beam/probe.hpp"

namespace animac {

// The bones that may hide one, going by their boxes.
struct Candidates {
  std::span<const std::uint32_t> bones;
  std::span<const Solid> solids;          // of the whole scene
  std::span<const ShadowVolume> shadows;  // one for each solid
  const ShadowVolume* own_shadow;         // in which it may hide itself, if any
};

struct Choice {
  std::size_t count;
  float thinnest;  // radius on the screen, of any candidate that might have been kept
};

// Keeps, in their order, the candidates that are in line with `solid` and whose shadows fall on it.
// `shadow` is the one that it casts, and `room` has a place for each candidate.
Choice choose_occluders(const Solid& solid, const ShadowVolume& shadow,
                        const Candidates& candidates, std::span<Occluder> room) noexcept;

}  // namespace animac
