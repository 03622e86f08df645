#include "core/beam/mesh/bridges.hpp"

namespace animac {
namespace {

constexpr std::size_t usual_stops = 400;

}  // namespace

Bridges::Bridges(std::size_t max_nodes, PacedYield& paced)
    : paced_(paced), parts_(max_nodes), stops_(max_nodes) {}

// Prim's algorithm, on a sample of the nodes.
void Bridges::build(LineGraph& graph) noexcept {
  parts_.reset();
  for (const LineGraph::Edge& edge : graph.edges()) {
    parts_.unite(edge.nodes[0], edge.nodes[1]);
    paced_.after(5);
  }
  stops_.clear();
  const std::span<const LineGraph::Node> nodes = graph.nodes();
  const std::size_t every = 1 + nodes.size() / usual_stops;
  for (Index i = 0; i < nodes.size(); ++i) {
    const Index part = parts_.root(i);
    if (i % every == 0 || nodes[i].degree == 1 || part == i)
      stops_.push_back({nodes[i].point.at, part, 1e9F, 0});
    paced_.after(5);
  }

  for (Index joined = 0; joined < stops_.size();) {
    const Stop next = *std::ranges::min_element(stops_.from(joined), {}, &Stop::gap_squared);
    paced_.after(2 * (stops_.size() - joined));
    if (joined > 0) span(graph, stops_[next.nearest], next);
    const Index first = joined;
    for (Index i = first; i < stops_.size(); ++i) {
      if (stops_[i].part == next.part) std::swap(stops_[i], stops_[joined++]);
    }
    for (Stop& stop : stops_.from(joined)) {
      for (Index i = first; i < joined; ++i) {
        const glm::vec2 way = stops_[i].at - stop.at;
        if (const float gap = glm::dot(way, way); gap < stop.gap_squared) {
          stop.gap_squared = gap;
          stop.nearest = i;
        }
      }
      paced_.after(2 + std::size_t{joined - first});
    }
  }
}

// Slides each end along its line toward the other, so the bridge does not hop from stop to stop.
void Bridges::span(LineGraph& graph, const Stop& from, const Stop& to) noexcept {
  constexpr float reach = 0.06F;
  const auto end_near = [&](const Stop& stop, glm::vec2 other) {
    const LineGraph::Foot foot = graph.nearest_to(
        other, stop.at, reach, [&](const LineGraph::Edge& edge, const LineGraph::Foot& /*at*/) {
          return parts_.root(edge.nodes[0]) == stop.part;
        });
    if (foot.edge == LineGraph::none) return stop.part;
    const Index node = graph.node_at(foot);
    parts_.unite(node, stop.part);
    return node;
  };
  const Index start = end_near(from, to.at);
  const Index end = end_near(to, graph.nodes()[start].point.at);
  graph.link(start, end, LineKind::bridge);
}

}  // namespace animac
