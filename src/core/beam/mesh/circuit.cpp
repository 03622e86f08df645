#include "core/beam/mesh/circuit.hpp"

namespace animac {
namespace {

LineGraph::Foot highest_at(const LineGraph& graph, float x, PacedYield& paced) noexcept {
  constexpr float aside_weight = 100;
  LineGraph::Foot best{0, 0, 1e9F};
  for (LineGraph::Index i = 0; i < graph.edges().size(); ++i) {
    const LineGraph::Edge& edge = graph.edges()[i];
    if (edge.piece == LineGraph::none) continue;
    const float along = edge.length * saturate((x - edge.from.x) / (edge.length * edge.heading.x));
    const glm::vec2 at = edge.from + along * edge.heading;
    const float cost = aside_weight * std::abs(at.x - x) - at.y;
    if (cost < best.distance) best = {i, along, cost};
    paced.after(5);
  }
  return best;
}

}  // namespace

Circuit::Circuit(std::size_t max_edges, PacedYield& paced)
    : paced_(paced),
      bridges_(max_edges, paced),
      trees_(max_edges),
      junctions_(max_edges),
      next_ends_(2 * max_edges),
      is_on_path_(max_edges),
      ends_(max_edges),
      order_(max_edges),
      paths_(max_edges),
      ways_(2 * max_edges),
      legs_(2 * max_edges),
      walk_(2 * max_edges),
      walk_order_(2 * max_edges, max_edges),
      steps_(2 * max_edges) {}

std::span<const Circuit::Step> Circuit::find(LineGraph& graph, float x, float stride,
                                             bool can_blank, Yield yield) noexcept {
  const Index start = graph.node_at(highest_at(graph, x, paced_));
  key_of_ = OrderKey(graph, graph.nodes()[start].point.at, can_blank, paced_);
  bridges_.build(graph, yield);
  const auto plan = [&] {
    find_paths(graph, start);
    price_paths();
    grow_tree(start, graph.nodes().size());
    double_paths();
  };
  plan();
  if (add_short_cuts(graph, 0.03F + 3 * stride)) plan();

  // Hierholzer's algorithm. The outline comes first, and takes in all the cycles that touch it.
  // They are kept small, so that a change in one moves few lines.
  legs_.clear();
  for (Index way = way_on(start, none); way != none;
       way = far_node(way) == start ? none : way_on(far_node(way), way))
    add_leg(way);
  if (!legs_.empty()) legs_.back().next = none;
  for (Index leg = 0; leg < legs_.size();) {
    if (!add_shortest_cycle(leg)) ++leg;
    paced_.after(25);
  }

  order_legs();
  write_steps(graph);
  return steps_;
}

void Circuit::order_legs() noexcept {
  float total = 1e-6F;
  for (const Path& path : paths_) total += path.keys.time;
  walk_.clear();
  for (Index leg = legs_.empty() ? none : 0; leg != none; leg = legs_[leg].next) {
    const Index way = legs_[leg].way;
    const Path& path = paths_[way / 2];
    const KeySums keys = path.keys.scaled((path.is_doubled ? 0.5F : 1) / total);
    walk_.push_back({way, ways_[way].node, far_node(way), way % 2 == 0 ? keys : keys.reversed()});
    paced_.after(10);
  }
  walk_order_.improve(walk_, paced_);
}

void Circuit::write_steps(const LineGraph& graph) noexcept {
  constexpr float long_leg = 0.05F;  // of the whole walk
  steps_.clear();
  for (const WalkOrder::Leg& leg : walk_) {
    Path& path = paths_[leg.way / 2];
    const bool is_repeat = path.steps_taken++ > 0;
    const bool is_whole = leg.keys.time * (path.is_doubled ? 2.0F : 1) < long_leg;
    for (Index i = path.first; i < path.end; ++i) {
      const Index end = leg.way % 2 == 0 ? ends_[i] : ends_[path.first + path.end - 1 - i] ^ 1U;
      steps_.push_back({end / 2, end % 2 == 1, path.is_doubled, is_repeat,
                        is_whole ? path.keys.mean() : key_of_(graph.edges()[end / 2])});
      paced_.after(10);
    }
  }
}

void Circuit::find_paths(const LineGraph& graph, Index start) noexcept {
  const auto nodes = graph.nodes();
  const auto edges = graph.edges();
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    junctions_[i] = {none, none, none, none, none, nodes[i].degree % 2 == 1};
    paced_.after(2);
  }
  for (Index end = 0; end < 2 * edges.size(); ++end) {
    next_ends_[end] = std::exchange(junctions_[edges[end / 2].nodes[end % 2]].first_end, end);
    is_on_path_[end / 2] = 0;
    paced_.after(3);
  }
  ends_.clear();
  paths_.clear();
  ways_.clear();
  for (Index node = 0; node < nodes.size(); ++node) {
    if (nodes[node].degree == 2 && node != start) continue;
    for (Index end = junctions_[node].first_end; end != none; end = next_ends_[end]) {
      if (is_on_path_[end / 2] == 0) follow_path(graph, end, start);
    }
  }
}

void Circuit::follow_path(const LineGraph& graph, Index end, Index start) noexcept {
  Path path{static_cast<Index>(ends_.size())};
  for (;;) {
    const LineGraph::Edge& edge = graph.edges()[end / 2];
    ends_.push_back(end);
    is_on_path_[end / 2] = 1;
    path.cost += edge.length;
    path.keys = path.keys.then(KeySums::level(time_on(edge) + 1e-6F, key_of_(edge)));
    paced_.after(25);
    const Index node = edge.nodes[1 - end % 2];
    if (graph.nodes()[node].degree != 2 || node == start) break;
    const Index first = junctions_[node].first_end;
    end = first == (end ^ 1U) ? next_ends_[first] : first;
  }
  path.end = static_cast<Index>(ends_.size());
  paths_.push_back(path);
  add_way(graph, path, false);
  add_way(graph, path, true);
}

// Its heading is taken some way along, since a line may start with a link in any direction.
void Circuit::add_way(const LineGraph& graph, const Path& path, bool is_backward) noexcept {
  constexpr float far_enough = 0.02F;
  const auto end_at = [&](Index n) {
    return is_backward ? ends_[path.end - 1 - n] ^ 1U : ends_[path.first + n];
  };
  const auto node_of = [&](Index end) { return graph.edges()[end / 2].nodes[end % 2]; };
  const Index node = node_of(end_at(0));
  glm::vec2 way(0);
  for (Index n = 0; n < path.end - path.first && glm::dot(way, way) < far_enough * far_enough; ++n)
    way = graph.nodes()[node_of(end_at(n) ^ 1U)].point.at - graph.nodes()[node].point.at;
  if (graph.edges()[end_at(0) / 2].kind == LineKind::slice)
    junctions_[node].pair = graph.nodes()[node_of(end_at(0) ^ 1U)].point.row / 2;
  const Index next = std::exchange(junctions_[node].first_way, static_cast<Index>(ways_.size()));
  ways_.push_back({node, next, rough_angle(way.y, way.x), graph.edges()[end_at(0) / 2].kind});
}

// The beam goes out on one slice and back on its neighbour, and retraces the outline between them.
// Which neighbour is settled by their rows, and not by the pose. Of two paths that are about as
// long, the earlier is always the cheaper.
void Circuit::price_paths() noexcept {
  constexpr float within_pair = 0.2F, between_pairs = 6;
  for (Index i = 0; i < paths_.size(); ++i) {
    const Index from = junctions_[far_node(2 * i)].pair, to = junctions_[far_node(2 * i + 1)].pair;
    paths_[i].cost *= std::exp(paths_[i].keys.mean());
    if (from != none && to != none && ways_[std::size_t{2} * i].kind != LineKind::slice)
      paths_[i].cost *= from == to ? within_pair : between_pairs;
    paced_.after(15);
  }
}

// Kruskal's minimum spanning tree. Leaves its junctions in `order_`, from the root down.
void Circuit::grow_tree(Index start, std::size_t nodes) noexcept {
  order_.clear();
  for (Index i = 0; i < paths_.size(); ++i) order_.push_back(i);
  std::ranges::sort(order_, [&](Index a, Index b) {
    paced_.after(5);
    return std::pair(paths_[a].cost, a) < std::pair(paths_[b].cost, b);
  });
  trees_.reset(nodes);
  for (const Index i : order_) {
    paths_[i].is_in_tree = trees_.unite(far_node(2 * i), far_node(2 * i + 1));
    paced_.after(15);
  }

  order_.clear();
  order_.push_back(start);
  junctions_[start].depth = 0;
  for (std::size_t i = 0; i < order_.size(); ++i) {
    const Junction& here = junctions_[order_[i]];
    paced_.after(20);
    for (Index way = here.first_way; way != none; way = ways_[way].next) {
      if (!paths_[way / 2].is_in_tree || way == here.way_up) continue;
      Junction& below = junctions_[far_node(way)];
      below.way_up = way ^ 1U;
      below.depth = here.depth + 1;
      order_.push_back(far_node(way));
    }
  }
}

template <class Visit>
void Circuit::along_tree(Index from, Index to, Visit visit) noexcept {
  while (from != to) {
    Index& lower = junctions_[from].depth > junctions_[to].depth ? from : to;
    const Index way = junctions_[lower].way_up;
    visit(paths_[way / 2]);
    lower = far_node(way);
    paced_.after(5);
  }
}

// Swaps what is doubled for what is not between two junctions, if that saves more than `cost`.
bool Circuit::flip_if_better(Index from, Index to, float cost) noexcept {
  along_tree(from, to, [&](const Path& on) { cost += on.is_doubled ? -on.cost : on.cost; });
  if (cost > -1e-4F) return false;
  along_tree(from, to, [](Path& on) { on.is_doubled = !on.is_doubled; });
  return true;
}

// A small gap in a long loop would have the beam retrace it all. A bridge there is far cheaper,
// though it shows.
bool Circuit::add_short_cuts(LineGraph& graph, float reach) noexcept {
  constexpr float cost_per_length = 8;
  constexpr float least_cost = 0.5F;
  constexpr std::size_t most_junctions = 600;
  if (order_.size() > most_junctions) return false;
  const std::size_t edges = graph.edges().size();
  for (const Index tip : order_) {
    if (graph.nodes()[tip].degree != 1) continue;
    paced_.after(3 * order_.size());
    for (const Index other : order_) {
      const float gap = distance_2d(graph.nodes()[tip].point.at, graph.nodes()[other].point.at);
      if (gap > reach || !flip_if_better(tip, other, least_cost + cost_per_length * gap)) continue;
      graph.link(tip, other, LineKind::bridge);
      break;
    }
  }
  return graph.edges().size() > edges;
}

// Doubles paths until an even number meet at every junction. Within the tree there is just one way
// to do that. Then any cycle that is more than half doubled is better the other way round.
void Circuit::double_paths() noexcept {
  constexpr int most_passes = 3;
  for (std::size_t i = order_.size(); i-- > 1;) {
    const Junction& junction = junctions_[order_[i]];
    paced_.after(8);
    if (!junction.is_odd) continue;
    paths_[junction.way_up / 2].is_doubled = true;
    bool& above = junctions_[far_node(junction.way_up)].is_odd;
    above = !above;
  }
  bool is_better = true;
  for (int pass = 0; pass < most_passes && std::exchange(is_better, false); ++pass) {
    for (Index i = 0; i < paths_.size(); ++i) {
      Path& path = paths_[i];
      paced_.after(5);
      if (path.is_in_tree || junctions_[far_node(2 * i)].depth == none ||
          !flip_if_better(far_node(2 * i), far_node(2 * i + 1),
                          path.is_doubled ? -path.cost : path.cost))
        continue;
      path.is_doubled = !path.is_doubled;
      is_better = true;
    }
  }
  for (Path& path : paths_) path.walks_left = path.is_doubled ? 2 : 1;
}

// The first kind of line that is left, and of those the sharpest turn to the left.
Circuit::Index Circuit::way_on(Index node, Index came_by) const noexcept {
  const float back = came_by == none ? rough_angle(1, 0) : ways_[came_by ^ 1U].heading;
  Index best = none;
  float least = 0;
  for (Index way = junctions_[node].first_way; way != none; way = ways_[way].next) {
    if (paths_[way / 2].walks_left == 0) continue;
    const float turn = back - ways_[way].heading;
    const float cost = (turn > 0 ? turn : turn + 2) + 10 * static_cast<float>(ways_[way].kind);
    if (best != none && cost >= least) continue;
    best = way;
    least = cost;
  }
  return best;
}

void Circuit::add_leg(Index way) noexcept {
  --paths_[way / 2].walks_left;
  paced_.after(20);
  legs_.push_back({way, static_cast<Index>(legs_.size() + 1)});
}

// Splices in a cycle of unwalked paths at the end of a leg, found breadth first. Returns false if
// there are none there.
bool Circuit::add_shortest_cycle(Index after) noexcept {
  const Index home = far_node(legs_[after].way);
  const Index out = way_on(home, legs_[after].way);
  if (out == none) return false;
  const auto first = static_cast<Index>(legs_.size());
  add_leg(out);

  const Junction& goal = junctions_[far_node(out)];
  junctions_[home].search = first;
  order_.clear();
  order_.push_back(home);
  for (std::size_t i = 0; i < order_.size() && goal.search != first; ++i) {
    paced_.after(20);
    for (Index way = junctions_[order_[i]].first_way; way != none; way = ways_[way].next) {
      Junction& next = junctions_[far_node(way)];
      if (paths_[way / 2].walks_left == 0 || next.search == first) continue;
      next.search = first;
      next.way_up = way ^ 1U;
      order_.push_back(far_node(way));
    }
  }
  // An even number of walks meet at every junction, so the search finds a way home.
  for (Index node = far_node(out); node != home && goal.search == first;
       node = far_node(junctions_[node].way_up))
    add_leg(junctions_[node].way_up);
  legs_.back().next = std::exchange(legs_[after].next, first);
  return true;
}

}  // namespace animac
