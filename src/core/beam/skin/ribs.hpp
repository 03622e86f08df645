#pragma once

#include "core/beam/skin/surface.hpp"
#include "core/rig/spine.hpp"

namespace animac {

// Fills in a rib at each of a spine's points. `to_view` has the bone's axes at its start.
void build_ribs(const Spine& spine, const glm::dmat3& to_view, const Solid& solid,
                std::span<Rib> ribs) noexcept;

// The rib at any share of the way along.
Rib rib_at(const Solid& solid, float s) noexcept;

// Presses a sheet flat at one depth, so that the lens puts it where its X and Y say.
void flatten(Solid& solid, std::span<Rib> ribs, const Lens& lens, float depth) noexcept;

}  // namespace animac
