#pragma once

#include <vector>

#include "beam/stroke.hpp"
#include "beam/style.hpp"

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

// Has the beam take these strokes in the other direction.
void reverse(std::span<Stroke> strokes) noexcept;

// Aims each jump from the stroke before it to the one after, round the frame, and gives it time.
void aim_jumps(std::span<Stroke> strokes, const Scene& scene, const Style& style) noexcept;

}  // namespace animac
