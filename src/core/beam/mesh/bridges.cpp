#include "core/beam/mesh/bridges.hpp"

namespace animac {

Bridges::Bridges(std::size_t max_nodes, PacedYield& paced)
    : paced_(paced), sets_(max_nodes), parts_(max_nodes), tree_(max_nodes, 0, paced) {}

// The tree is grown on loose ends, and a sample of the other nodes.
void Bridges::build(LineGraph& graph, Yield yield) noexcept {
  constexpr std::size_t usual_points = 400;
  const Index count = find_parts(graph);
  if (count < 2) return;
  tree_.start(count);
  const std::span<const LineGraph::Node> nodes = graph.nodes();
  const std::size_t every = 1 + nodes.size() / usual_points;
  for (Index i = 0; i < nodes.size(); ++i) {
    if (i % every == 0 || nodes[i].degree == 1 || sets_.root(i) == i)
      tree_.add({{glm::vec2(nodes[i].point.at), 0}, parts_[i], i});
    paced_.after(5);
  }
  // A bridge must not depend on the end from which the tree found it.
  for (const tour::Step& step : tree_.grow(yield))
    span(graph, std::min(step.exit, step.entry), std::max(step.exit, step.entry));
}

// Returns how many there are.
Bridges::Index Bridges::find_parts(const LineGraph& graph) noexcept {
  sets_.reset(graph.nodes().size());
  for (const LineGraph::Edge& edge : graph.edges()) {
    sets_.unite(edge.nodes[0], edge.nodes[1]);
    paced_.after(5);
  }
  parts_.clear();
  Index count = 0;
  for (Index i = 0; i < graph.nodes().size(); ++i) {
    // A set's root is its least member, so it comes first.
    const Index root = sets_.root(i);
    parts_.push_back(root == i ? count++ : parts_[root]);
    paced_.after(3);
  }
  return count;
}

// Slides each end along its line toward the other, so the bridge does not hop from node to node.
void Bridges::span(LineGraph& graph, Index from, Index to) noexcept {
  constexpr float reach = 0.06F;
  const auto end_near = [&](Index own, Index other) {
    const Index part = parts_[own];
    const LineGraph::Foot foot =
        graph.nearest_to(graph.nodes()[other].point.at, graph.nodes()[own].point.at, reach,
                         [&](const LineGraph::Edge& edge, const LineGraph::Foot& /*at*/) {
                           return parts_[edge.nodes[0]] == part;
                         });
    if (foot.edge == LineGraph::none) return own;
    const Index node = graph.node_at(foot);
    if (node == parts_.size()) parts_.push_back(part);
    return node;
  };
  const Index start = end_near(from, to);
  graph.link(start, end_near(to, start), LineKind::bridge);
  paced_.after(100);
}

}  // namespace animac
