#include "core/beam/mesh/line_graph.hpp"

#include <glm/common.hpp>

#include "core/base/hot.hpp"

namespace animac {

LineGraph::LineGraph(std::size_t max_edges, PacedYield& paced)
    : paced_(paced),
      max_line_edges_(max_edges * 2 / 3),
      nodes_(max_edges),
      edges_(max_edges),
      first_entries_(std::size_t{side} * side),
      entries_(4 * max_edges) {}

void LineGraph::clear(float nearest) noexcept {
  nearest_ = nearest;
  nodes_.clear();
  edges_.clear();
  entries_.clear();
  std::ranges::fill(first_entries_, none);
  joined_ = 0;
}

LineGraph::Index LineGraph::add_node(const LinePoint& point) noexcept {
  nodes_.push_back({point, 0, none});
  return static_cast<Index>(nodes_.size() - 1);
}

void LineGraph::measure(Edge& edge) const noexcept {
  edge.from = nodes_[edge.nodes[0]].point.at;
  const glm::vec2 way = glm::vec2(nodes_[edge.nodes[1]].point.at) - edge.from;
  edge.length = glm::length(way);
  edge.heading = way / (edge.length + 1e-12F);
}

void LineGraph::add_edge(Index from, Index to, float along, Index piece, LineKind kind) noexcept {
  for (const Index node : {from, to}) {
    ++nodes_[node].degree;
    nodes_[node].edge = static_cast<Index>(edges_.size());
  }
  measure(edges_.append() = {{from, to}, {}, {}, 0, along, piece, kind});
}

void LineGraph::enter(Index edge) noexcept {
  const glm::vec2 from = edges_[edge].from;
  const glm::vec2 to = nodes_[edges_[edge].nodes[1]].point.at;
  each_cell(glm::min(from, to), glm::max(from, to), [&](Index cell) {
    if (entries_.room() == 0) return;
    const Index next = std::exchange(first_entries_[cell], static_cast<Index>(entries_.size()));
    entries_.push_back({edge, next, cell});
  });
}

void LineGraph::enter_last() noexcept {
  if (!std::exchange(piece_.has_entered_last, true)) enter(static_cast<Index>(edges_.size() - 1));
}

// The parts of a segment that run beside no edge. Edges from `own` on are of the same line.
Intervals LineGraph::clear_parts(glm::vec2 from, glm::vec2 to, float along,
                                 Index own) const noexcept {
  constexpr float parallel = 0.85F;
  const float length = glm::distance(from, to) + 1e-9F;
  const glm::vec2 heading = (to - from) / length;
  const float overhang = nearest_ / 3;  // closes the gap on the outside of a bend
  Intervals parts(1e-4F / length);
  each_near(glm::min(from, to) - nearest_, glm::max(from, to) + nearest_, [&](Index i) {
    const Edge& edge = edges_[i];
    const float agreement = glm::dot(heading, edge.heading);
    const float left = cross_2d(edge.heading, from - edge.from);
    const float left_after = cross_2d(edge.heading, to - edge.from);
    const float ahead = glm::dot(edge.heading, from - edge.from);
    const float ahead_after = ahead + agreement * length;
    const float end = edge.length + overhang;
    // One branch, since nearly every edge fails some test, but which is hard to predict.
    const float just_before = std::min(
        {i >= own ? 1.0F : -1.0F, agreement, nearest_ - (along - edge.along - edge.length)});
    if (std::max({parallel - std::abs(agreement), std::min(left, left_after) - nearest_,
                  -std::max(left, left_after) - nearest_, std::min(ahead, ahead_after) - end,
                  -std::max(ahead, ahead_after) - overhang, just_before}) > 0)
      return;
    Interval beside;
    if (beside.keep_positive(ahead + overhang, ahead_after + overhang) &&
        beside.keep_positive(end - ahead, end - ahead_after) &&
        beside.keep_positive(nearest_ - left, nearest_ - left_after) &&
        beside.keep_positive(nearest_ + left, nearest_ + left_after))
      parts.cut(beside);
  });
  return parts;
}

ANIMAC_HOT void LineGraph::add(MeshLine line, float from, float to, LineKind kind) noexcept {
  const auto own = static_cast<Index>(edges_.size());
  float along = 0;
  for (std::size_t i = 1; i < line.size() && along < to; ++i) {
    const float length = distance_2d(line[i - 1].at, line[i].at);
    const float start = std::exchange(along, along + length);
    paced_.after(30);
    if (along <= from || length == 0) continue;
    const LinePoint a =
        start < from ? line[i - 1].toward(line[i], (from - start) / length) : line[i - 1];
    const LinePoint b = along > to ? line[i - 1].toward(line[i], (to - start) / length) : line[i];
    const float reached = std::max(start, from);
    // The last edge would be found by every search, but matters only if the line turns back.
    if (piece_.is_open && glm::dot(edges_.back().heading, glm::vec2(b.at - a.at)) <= 0)
      enter_last();
    const Intervals parts = clear_parts(a.at, b.at, reached, own);
    if (parts.is_whole()) {
      extend(a, b, reached, kind);
      continue;
    }
    if (parts.empty()) end_piece();
    for (const Interval& part : parts) {
      if (part.from > 0) end_piece();
      extend(a.toward(b, part.from), a.toward(b, part.to), reached + part.from * length, kind);
      if (part.to < 1) end_piece();
    }
  }
  end_piece();
}

void LineGraph::extend(const LinePoint& from, const LinePoint& to, float along,
                       LineKind kind) noexcept {
  if (nodes_.size() + 2 > max_line_edges_ || edges_.size() >= max_line_edges_) return;
  if (!piece_.is_open) {
    piece_ = {add_node(from),
              static_cast<Index>(edges_.size()),
              static_cast<Index>(entries_.size()),
              0,
              true,
              true};
  }
  enter_last();
  const Index node = add_node(to);
  add_edge(node - 1, node, along, piece_.first_edge, kind);
  piece_.has_entered_last = false;
  piece_.length += edges_.back().length;
}

// Takes the piece back if it is only a speck.
void LineGraph::end_piece() noexcept {
  enter_last();
  if (!std::exchange(piece_.is_open, false) || piece_.length > std::max(speck_length, nearest_))
    return;
  for (; entries_.size() > piece_.first_entry; entries_.pop_back())
    first_entries_[entries_.back().cell] = entries_.back().next;
  nodes_.truncate(piece_.first_node);
  edges_.truncate(piece_.first_edge);
}

LineGraph::Index LineGraph::node_at(const Foot& foot) noexcept {
  constexpr float close = 0.002F;
  const Edge old = edges_[foot.edge];
  if (std::min(foot.along, old.length - foot.along) < close || edges_.room() == 0 ||
      nodes_.room() == 0)
    return old.nodes[foot.along < old.length / 2 ? 0 : 1];

  const auto [from, to] = old.nodes;
  const Index node = add_node(nodes_[from].point.toward(nodes_[to].point, foot.along / old.length));
  edges_[foot.edge].nodes[1] = node;
  edges_[foot.edge].length = foot.along;
  ++nodes_[node].degree;
  --nodes_[to].degree;
  add_edge(node, to, old.along + foot.along, old.piece, old.kind);
  enter(static_cast<Index>(edges_.size() - 1));
  return node;
}

void LineGraph::link(Index from, Index to, LineKind kind) noexcept {
  if (from != to && edges_.room() > 0) add_edge(from, to, 0, none, kind);
}

glm::vec2 LineGraph::heading_out(Index tip) const noexcept {
  const Edge& edge = edges_[nodes_[tip].edge];
  return edge.nodes[1] == tip ? edge.heading : -edge.heading;
}

// Another loose end, across a gap in what is plainly one line.
LineGraph::Foot LineGraph::facing_tip(Index tip, float reach) const noexcept {
  constexpr float in_line = 0.7F;
  const glm::vec2 at = nodes_[tip].point.at;
  return nearest_to(at, at, reach, [&](const Edge& edge, const Foot& foot) {
    const Index other = edge.nodes[foot.along < edge.length / 2 ? 0 : 1];
    const glm::vec2 way = glm::vec2(nodes_[other].point.at) - at;
    const float least = in_line * glm::length(way);
    return nodes_[other].degree == 1 && foot.distance < reach &&
           glm::dot(heading_out(tip), way) > least && glm::dot(heading_out(other), -way) > least;
  });
}

ANIMAC_HOT void LineGraph::join_ends() noexcept {
  const float reach = 0.008F + 1.5F * nearest_;
  for (; joined_ < nodes_.size(); ++joined_) {
    paced_.after(nodes_[joined_].degree == 1 ? 80 : 2);
    if (nodes_[joined_].degree != 1) continue;
    const glm::vec2 tip = nodes_[joined_].point.at;
    const Edge last = edges_[nodes_[joined_].edge];
    const float along = last.along + (last.nodes[1] == joined_ ? last.length : 0);
    // It may join its own piece only where that has come round again.
    Foot foot = nearest_to(tip, tip, reach, [&](const Edge& edge, const Foot& at) {
      return edge.piece != last.piece ||
             std::abs(edge.along + at.along - along) > 2 * at.distance + reach;
    });
    if (foot.distance > reach) {
      if (last.kind != LineKind::contour) continue;
      foot = facing_tip(joined_, 3 * reach);
      if (foot.edge == none) continue;
    }

    const Index node = node_at(foot);
    // A very short link would make two needless corners, so the end moves over instead.
    if (foot.distance < 0.006F) {
      glm::vec3& at = nodes_[joined_].point.at;
      at = {glm::vec2(nodes_[node].point.at), at.z};
      measure(edges_[nodes_[joined_].edge]);
    }
    link(joined_, node, last.kind);
  }
}

}  // namespace animac
