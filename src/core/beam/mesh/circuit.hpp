#pragma once

#include "core/beam/mesh/bridges.hpp"
#include "core/beam/mesh/order_key.hpp"
#include "core/beam/mesh/walk_order.hpp"

namespace animac {

// One closed walk over every edge of a line graph, retracing as little as it can: the postman's
// problem. It follows an `OrderKey` as closely as the lines allow, so their order changes little
// from one frame to the next.
class Circuit {
 public:
  using Index = LineGraph::Index;

  struct Step {
    Index edge;
    bool is_backward;
    bool is_doubled;  // the walk takes this edge twice
    bool is_repeat;   // and this is the second time
    float key;        // of its path, or its own if that is long
  };

  // `paced` must outlive this.
  Circuit(std::size_t max_edges, PacedYield& paced);

  // Starts on the highest line that is level with `x`. Adds bridges to the graph, which must have
  // an edge. `stride` is the beam's in a sample. Valid until the next call.
  std::span<const Step> find(LineGraph& graph, float x, float stride, bool can_blank,
                             Yield yield) noexcept;

 private:
  static constexpr Index none = LineGraph::none;

  // The edges from one junction to the next. Path n is entered by way 2n or 2n + 1, as edge n is by
  // end 2n or 2n + 1.
  struct Path {
    Index first, end;  // in `ends_`
    float cost;        // of retracing it
    KeySums keys;
    bool is_in_tree, is_doubled;
    int walks_left, steps_taken;
  };

  struct Way {
    Index node;     // that it leaves
    Index next;     // at that node
    float heading;  // as a `rough_angle`
    LineKind kind;
  };

  struct Junction {
    Index first_end, first_way;
    Index way_up;  // toward the root of the spanning tree, or of a search
    Index depth;
    Index pair;  // of rows, if a slice ends here
    bool is_odd;
    Index search = none;  // the last for a cycle that came here
  };

  struct Leg {
    Index way, next;
  };

  void find_paths(const LineGraph& graph, Index start) noexcept;
  void follow_path(const LineGraph& graph, Index end, Index start) noexcept;
  void add_way(const LineGraph& graph, const Path& path, bool is_backward) noexcept;
  void price_paths() noexcept;
  void grow_tree(Index start, std::size_t nodes) noexcept;
  void double_paths() noexcept;
  bool flip_if_better(Index from, Index to, float cost) noexcept;
  bool add_short_cuts(LineGraph& graph, float reach) noexcept;
  template <class Visit>
  void along_tree(Index from, Index to, Visit visit) noexcept;
  Index way_on(Index node, Index came_by) const noexcept;
  void add_leg(Index way) noexcept;
  bool add_shortest_cycle(Index after) noexcept;
  void order_legs() noexcept;
  void write_steps(const LineGraph& graph) noexcept;
  Index far_node(Index way) const noexcept { return ways_[way ^ 1U].node; }

  PacedYield& paced_;
  Bridges bridges_;
  OrderKey key_of_;
  DisjointSets trees_;
  std::vector<Junction> junctions_;  // one for each node
  std::vector<Index> next_ends_;     // at the same node
  std::vector<std::uint8_t> is_on_path_;
  BoundedVector<Index> ends_, order_;
  BoundedVector<Path> paths_;
  BoundedVector<Way> ways_;
  BoundedVector<Leg> legs_;
  BoundedVector<WalkOrder::Leg> walk_;
  WalkOrder walk_order_;
  BoundedVector<Step> steps_;
};

}  // namespace animac
