#pragma once

#include "core/beam/draw_style.hpp"
#include "core/beam/drawing.hpp"
#include "core/beam/parts.hpp"

namespace animac {

// Draws the bones in a frame so short that it is heard as a note: up one edge of each, round its
// children, and down the other edge. Nothing is hidden and the order is fixed, so every sample
// moves smoothly with the pose. With fewer samples the two edges close up into a stick figure.
class Sketch {
 public:
  // `rig` must outlive this. `max_samples` is the length of the slowest frame.
  Sketch(const Rig& rig, const Parts& parts, std::size_t max_samples);

  // Whether a frame is quicker than any refresh, and too short for skin.
  bool suits(const DrawStyle& style, float frame_samples) const noexcept {
    return frame_samples < longest_ * style.slow;
  }

  void draw(const ViewScene& scene, const DrawStyle& style, float samples,
            Drawing& drawing) const noexcept;

 private:
  struct Edge {
    std::size_t bone;
    bool is_return;
    bool is_free_at_start, is_free_at_end;  // and so closed by its rim
  };

  static void draw_edge(const Edge& edge, const Solid& solid, const Lens& lens, float width,
                        Strokes& strokes) noexcept;

  const Rig& rig_;
  float longest_;
  std::vector<Edge> edges_;
};

}  // namespace animac
