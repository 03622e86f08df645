#pragma once

#include "core/base/disjoint_sets.hpp"
#include "core/beam/mesh/line_graph.hpp"

namespace animac {

// Connects the separate parts of a line graph by the shortest steps that will do it.
class Bridges {
 public:
  // `paced` must outlive this.
  Bridges(std::size_t max_nodes, PacedYield& paced);

  void build(LineGraph& graph) noexcept;

 private:
  using Index = LineGraph::Index;

  // A node from which a bridge may start.
  struct Stop {
    glm::vec2 at;
    Index part;
    float gap_squared;  // to the nearest stop that is already connected
    Index nearest;
  };

  void span(LineGraph& graph, const Stop& from, const Stop& to) noexcept;

  PacedYield& paced_;
  DisjointSets parts_;
  BoundedVector<Stop> stops_;  // the connected ones first
};

}  // namespace animac
