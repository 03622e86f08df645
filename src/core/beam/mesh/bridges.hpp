#pragma once

#include "core/base/disjoint_sets.hpp"
#include "core/beam/mesh/line_graph.hpp"
#include "core/beam/tour/point_tree.hpp"

namespace animac {

// Connects the separate parts of a line graph by the shortest steps that will do it.
class Bridges {
 public:
  // `paced` must outlive this.
  Bridges(std::size_t max_nodes, PacedYield& paced);

  void build(LineGraph& graph, Yield yield) noexcept;

 private:
  using Index = LineGraph::Index;

  Index find_parts(const LineGraph& graph) noexcept;
  void span(LineGraph& graph, Index from, Index to) noexcept;

  PacedYield& paced_;
  DisjointSets sets_;
  BoundedVector<Index> parts_;  // of each node
  tour::PointTree tree_;
};

}  // namespace animac
