#pragma once

#include "core/beam/mesh/line_graph.hpp"

namespace animac {

// How late in the frame a place on the screen should be drawn, from about -1 to 1. It moves
// smoothly with the pose, and rises with the distance from where the beam starts. With no Z the
// beam must come back along the lines, so the key mostly goes clockwise, which sets limbs well
// apart. It does so about a centre to the left, so that slices still come in their order.
class OrderKey {
 public:
  OrderKey() = default;
  OrderKey(const LineGraph& graph, glm::vec2 start, bool can_blank, PacedYield& paced) noexcept;

  float operator()(const LineGraph::Edge& edge) const noexcept;

 private:
  glm::vec2 centre_{0};
  glm::vec2 up_{0, 1};  // divided by the figure's radius
  bool goes_round_ = true;
};

}  // namespace animac
