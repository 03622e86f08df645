#pragma once

#include <array>

#include "core/beam/rings.hpp"
#include "core/beam/stroke.hpp"

namespace animac {

// Turns the lines of a patch into strokes: to and fro, or round and round where they are whole
// rings. A line's direction depends only on its row, so it keeps its shape when its neighbours come
// and go.
//
// If the ends of two lines are near they meet in a U-turn. If not, they stop short of that and a
// link runs between them; one case blends into the other as the gap grows.
class PatchPainter {
 public:
  // On a tour the patch is a loop. The ring past its end is then its first again, and each edge is
  // the place half way from the ring before.
  void paint(const SkinPatch& patch, const Solid& solid, float spacing, const DrawStyle& style,
             Strokes& strokes) noexcept;

  // Scratch space for the lines that are painted at once.
  struct alignas(32) Batch {
    static constexpr std::size_t most = 64;
    using Column = std::array<float, most + 8>;

    // One end of each stroke.
    struct Ends {
      Column along, radius, angle;
      Column speed;  // round the bone, as a fraction of the stroke's mean
    };

    Column from_angle, to_angle;  // in the direction that the beam goes
    Column dwell;  // 1 keeps to the ring's middle and turns at the ends; 0 slants across
    Ends starts, stops;
    Column link;  // the angle of the one that follows, or 0 for none

    std::array<Cubic, most> along, radius, angle;
    Column area, min_samples;
  };

 private:
  Batch batch_{};
};

}  // namespace animac
