#pragma once

#include "core/beam/draw_style.hpp"
#include "core/beam/drawing.hpp"
#include "core/beam/mesh/circuit.hpp"
#include "core/beam/mesh/mesh_detail.hpp"
#include "core/beam/mesh/sheet_placement.hpp"

namespace animac {

// Turns a circuit into strokes. With no Z they are one closed chain, and what is retraced gets half
// its time each way. With Z the beam jumps instead, wherever that is quicker.
class CircuitStrokes {
 public:
  // `paced` must outlive this.
  CircuitStrokes(std::size_t max_edges, PacedYield& paced)
      : paced_(paced), passes_(max_edges), depths_(2 * max_edges + 1), falls_(2 * max_edges) {}

  struct Setting {
    const Solid& path;  // whose strokes are in view space
    const SheetPlacement& placement;
    const MeshDetail& detail;
    const DrawStyle& style;
    float skin;        // how bright the lit lines are
    bool shows_depth;  // so that a step in depth is a step on the display
  };

  void add(const LineGraph& graph, std::span<const Circuit::Step> steps, const Setting& setting,
           Drawing& drawing) noexcept;

 private:
  void count_passes(const LineGraph& graph, std::span<const Circuit::Step> steps,
                    const Setting& setting) noexcept;
  void ease_depths(const LineGraph& graph, std::span<const Circuit::Step> steps,
                   float stride) noexcept;
  bool is_lit(const Circuit::Step& step) const noexcept {
    return passes_[step.edge] > (step.is_repeat ? 1 : 0);
  }

  PacedYield& paced_;
  std::vector<std::uint8_t> passes_;  // how many times each edge is lit
  std::vector<float> depths_;         // before each step, and after the last
  std::vector<float> falls_;          // the most that the depth may change in each
};

}  // namespace animac
