#pragma once

#include "core/beam/mesh/circuit.hpp"

namespace animac {

// With Z the beam need not keep to the lines. So a circuit is cut by its keys into bands of equal
// time, which are drawn in turn. However the circuit changes, a line stays near its place.
class Bands {
 public:
  // `paced` must outlive this.
  Bands(std::size_t max_edges, PacedYield& paced)
      : paced_(paced),
        bands_(2 * max_edges),
        sorted_(2 * max_edges),
        steps_(2 * max_edges),
        is_walked_(max_edges) {}

  // `samples` are the mesh's. Adds a bridge to the graph for each jump. Valid until the
  // next call.
  std::span<const Circuit::Step> sort(LineGraph& graph, std::span<const Circuit::Step> steps,
                                      float samples, float frame_samples) noexcept;

 private:
  void choose_bands(const LineGraph& graph, std::span<const Circuit::Step> steps,
                    float count) noexcept;

  PacedYield& paced_;
  std::vector<std::uint8_t> bands_;  // of each step
  std::vector<Circuit::Step> sorted_;
  BoundedVector<Circuit::Step> steps_;
  std::vector<std::uint8_t> is_walked_;
};

}  // namespace animac
