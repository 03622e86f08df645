#pragma once

#include "core/beam/skin/surface.hpp"
#include "core/rig/spine.hpp"

namespace animac {

// Fills in a rib at each of a spine's points. `to_view` has the bone's axes at its start.
void build_ribs(const Spine& spine, const glm::dmat3& to_view, const Solid& solid,
                std::span<Rib> ribs) noexcept;

// The rib at fraction `s` along the bone.
Rib rib_at(const Solid& solid, float s) noexcept;

// Flattens a sheet at one depth, so that it projects to its own X and Y.
void flatten(Solid& solid, std::span<Rib> ribs, const Lens& lens, float depth) noexcept;

}  // namespace animac
