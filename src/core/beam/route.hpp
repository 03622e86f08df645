#pragma once

#include <vector>

#include "core/beam/draw_style.hpp"
#include "core/beam/drawing.hpp"

namespace animac {

struct Visit {
  std::size_t bone;
  bool backward;
};

// The bones in file order, each from its start to its end.
std::vector<Visit> written_order(const Rig& rig);

// Limb by limb, out along one and back along the next, which halves the long jumps. It depends on
// the hierarchy and not on the pose: a limb that changed its place in the order would blink.
std::vector<Visit> limb_order(const Rig& rig);

// Reverses the order of these chains, and the direction of each.
void reverse(std::span<Chain> chains) noexcept;

// Aims each chain's jump from the end of the one before, round the frame.
void aim_jumps(Drawing& drawing) noexcept;

// Gives each jump the time that its length needs.
void pace_jumps(std::span<Chain> chains, const Lens& lens, const DrawStyle& style) noexcept;

}  // namespace animac
