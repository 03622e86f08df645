#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "core/base/bounded_vector.hpp"
#include "core/base/maths.hpp"
#include "core/beam/solid.hpp"

namespace animac {

// The square of the gap between two boxes.
inline float gap_squared(const Box& a, const Box& b) noexcept {
  const auto beyond = [&](int axis) {
    const float gap =
        positive_part(std::max(a.low[axis] - b.high[axis], b.low[axis] - a.high[axis]));
    return gap * gap;
  };
  return beyond(0) + beyond(1) + beyond(2);
}

// Finds the cheapest links that join a set of items. It is Borůvka's algorithm over a hierarchy of
// boxes: in each round every group takes its cheapest link to another, which halves their number.
class SpanningTree {
 public:
  using Index = std::uint32_t;
  static constexpr Index none = ~Index{0};

  struct Link {
    float cost = std::numeric_limits<float>::max();
    Index from = none, to = none;  // items
    Index exit = 0, entry = 0;     // the caller's own: where it meets each
  };

  class Costs {
   public:
    // If these items have a link that costs less than `link`, sets its cost, exit and entry, and
    // returns true. None may cost less than the `gap_squared` between their boxes.
    virtual bool improve(Index from, Index to, Link& link) noexcept = 0;

   protected:
    ~Costs() = default;
  };

  explicit SpanningTree(std::size_t max_items);

  // There is one box for each item, and at least one item. Valid until the next call.
  std::span<const Link> grow(std::span<const Box> boxes, Costs& costs) noexcept;

 private:
  static constexpr std::size_t fan = 8;  // a node's children, which are measured at once

  // Its children are later nodes, or else items.
  struct Node {
    std::array<std::array<float, fan>, 3> low, high;
    std::array<Index, fan> children;
    std::array<Index, fan> groups;  // of all of a child's items, or `none` if they differ
    Index size;
    bool holds_items;
  };

  struct Item {
    Index parent;  // toward the item that stands for its group
    Index size;    // of the group, if this stands for it
    Link nearest;  // to another group. With no `to`, the cost is only a lower bound.
    Link best;     // of the group, if this stands for it
  };

  Box bounds_of(std::span<const Index> items) const noexcept;
  void sort_into_runs(std::span<Index> items, std::size_t run) noexcept;
  Index add_node(std::span<Index> items) noexcept;
  Index group_of(Index item) noexcept;
  Index label_groups() noexcept;
  void find_links(Index largest, Costs& costs) noexcept;
  void search(const Node& node, Index item, Link& link, Costs& costs) noexcept;
  void try_link(Index item, Index other, Link& link, Costs& costs) noexcept;
  bool merge_groups() noexcept;

  std::span<const Box> boxes_;
  int overlaps_left_ = 0;  // in this search
  BoundedVector<Node> nodes_;
  BoundedVector<Item> items_;
  BoundedVector<Index> order_;
  BoundedVector<Link> links_;
  // The latest answers, by a hash of the pair. With no `exit`, the cost is only a lower bound.
  std::array<Link, 512> tried_;
};

}  // namespace animac
