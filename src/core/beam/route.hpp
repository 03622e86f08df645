#pragma once

#include <vector>

#include "core/beam/draw_style.hpp"
#include "core/beam/drawing.hpp"

namespace animac {

struct Visit {
  std::size_t bone;
  bool backward;
};

// The bones as the file has them, each from its start to its end.
std::vector<Visit> written_order(const Rig& rig);

// Limb by limb, out along one and back along the next, which halves the long jumps. It goes by how
// the bones are joined and not by the pose: a limb that changed its turn in the frame would blink.
std::vector<Visit> limb_order(const Rig& rig);

// Has the beam take these chains in the other order, and each in the other direction.
void reverse(std::span<Chain> chains) noexcept;

// Aims each chain's jump from the end of the one before, round the frame.
void aim_jumps(Drawing& drawing) noexcept;

// Gives each jump the time that its length needs.
void pace_jumps(std::span<Chain> chains, const Lens& lens, const DrawStyle& style) noexcept;

}  // namespace animac
