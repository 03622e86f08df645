#pragma once

#include <array>
#include <vector>

#include "core/base/bounded_vector.hpp"
#include "core/base/paced_yield.hpp"
#include "core/beam/mesh/intervals.hpp"
#include "core/beam/mesh/line_point.hpp"
#include "core/beam/mesh/mesh_detail.hpp"

namespace animac {

// In the order that the beam prefers them. A bridge is no line, but a step between two.
enum class LineKind : std::uint8_t { contour, crease, slice, bridge };

// The visible lines of one mesh in screen space, joined where they meet. No two run side by side
// closer than the eye can tell apart, where they would be twice as bright.
class LineGraph {
 public:
  using Index = std::uint32_t;
  static constexpr Index none = ~Index{0};

  struct Node {
    LinePoint point;
    Index degree;
    Index edge;  // one that ends here
  };

  struct Edge {
    std::array<Index, 2> nodes;
    glm::vec2 from, heading;
    float length;  // on the screen
    float along;   // its line, to its start
    Index piece;   // the unbroken part of a line that it is on
    LineKind kind;
  };

  // The place on an edge that is nearest to some point.
  struct Foot {
    Index edge = none;
    float along = 0;  // the edge
    float distance = 0;
  };

  // `paced` must outlive this.
  LineGraph(std::size_t max_edges, PacedYield& paced);

  // `nearest` is how close two lines may run.
  void clear(float nearest) noexcept;

  // Adds a line between two distances along it, but for what runs beside an earlier one.
  void add(MeshLine line, float from, float to, LineKind kind) noexcept;

  // Joins each loose end that has been added since the last call to any line close by.
  void join_ends() noexcept;

  // The node at a foot, for which its edge may be split.
  Index node_at(const Foot& foot) noexcept;
  void link(Index from, Index to, LineKind kind) noexcept;

  // Looks among the edges that pass the test, within `reach` of `centre` and perhaps farther.
  template <class Test>
  Foot nearest_to(glm::vec2 point, glm::vec2 centre, float reach, Test passes) const noexcept {
    Foot best{none, 0, 1e9F};
    each_near(centre - reach, centre + reach, [&](Index i) {
      const Edge& edge = edges_[i];
      const float along = std::clamp(glm::dot(point - edge.from, edge.heading), 0.0F, edge.length);
      const glm::vec2 way = edge.from + along * edge.heading - point;
      if (!(glm::dot(way, way) < best.distance * best.distance)) return;
      if (const Foot foot{i, along, glm::length(way)}; passes(edge, foot)) best = foot;
    });
    return best;
  }

  std::span<const Node> nodes() const noexcept { return nodes_; }
  std::span<const Edge> edges() const noexcept { return edges_; }

 private:
  static constexpr int side = 48;

  struct Entry {
    Index edge, next, cell;
  };

  // The piece that is being added.
  struct Piece {
    Index first_node, first_edge, first_entry;
    float length;
    bool is_open;
    bool has_entered_last;  // its last edge is in the cells
  };

  static int strip(float place) noexcept {
    return static_cast<int>(saturate((place + 1) / 2) * (side - 0.5F));
  }

  template <class Visit>
  static void each_cell(glm::vec2 low, glm::vec2 high, Visit visit) noexcept {
    const int left = strip(low.x), right = strip(high.x), top = strip(high.y);
    for (int row = strip(low.y); row <= top; ++row) {
      for (int column = left; column <= right; ++column)
        visit(static_cast<Index>(row * side + column));
    }
  }

  template <class Visit>
  void each_near(glm::vec2 low, glm::vec2 high, Visit visit) const noexcept {
    each_cell(low, high, [&](Index cell) {
      for (Index i = first_entries_[cell]; i != none; i = entries_[i].next) {
        visit(entries_[i].edge);
        paced_.after(8);
      }
    });
  }

  Intervals clear_parts(glm::vec2 from, glm::vec2 to, float along, Index own) const noexcept;
  void extend(const LinePoint& from, const LinePoint& to, float along, LineKind kind) noexcept;
  void end_piece() noexcept;
  glm::vec2 heading_out(Index tip) const noexcept;
  Foot facing_tip(Index tip, float reach) const noexcept;
  Index add_node(const LinePoint& point) noexcept;
  void add_edge(Index from, Index to, float along, Index piece, LineKind kind) noexcept;
  void measure(Edge& edge) const noexcept;
  void enter(Index edge) noexcept;
  void enter_last() noexcept;

  PacedYield& paced_;
  std::size_t max_line_edges_;  // which leaves room to join them all up
  float nearest_ = 0;
  BoundedVector<Node> nodes_;
  BoundedVector<Edge> edges_;
  std::vector<Index> first_entries_;  // of each cell of the screen
  BoundedVector<Entry> entries_;
  Piece piece_{.has_entered_last = true};
  Index joined_ = 0;  // how many nodes `join_ends` has seen
};

// What the beam spends on an edge, as a length of contour.
inline float time_on(const LineGraph::Edge& edge) noexcept {
  if (edge.kind == LineKind::bridge) return 0;
  return edge.kind == LineKind::slice ? slice_weight * edge.length : edge.length;
}

}  // namespace animac
