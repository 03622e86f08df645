#pragma once

#include "core/base/disjoint_sets.hpp"
#include "core/beam/tour/point_boxes.hpp"

namespace animac::tour {

// A minimum spanning tree of any number of items, each a set of points. A link between two points
// costs the square of its length. It is Borůvka's algorithm: in each round every group takes its
// cheapest link to another, which about halves their number.
class PointTree {
 public:
  // A link that costs less is too short to see, and may be taken in place of a cheaper one.
  static constexpr float negligible = 0.006F * 0.006F;

  struct Link {
    Step step;
    Index from, to;  // items
  };

  // There may be as many items as points. `paced` must outlive this.
  PointTree(std::size_t max_points, std::size_t max_offers, PacedYield& paced);

  // Each item needs a point, or offers that lead to one. There is at least one point.
  void start(Index items) noexcept;
  void add(const PointBoxes::Point& point) noexcept { boxes_.add(point); }
  // Adds a link with a cost of its own.
  void offer(const Link& link) noexcept;

  // Valid until the next `start`.
  std::span<Step> grow(Yield yield) noexcept;

 private:
  struct Group {
    Link best;
    Index items;
  };

  Link link_between(std::size_t from, std::size_t to, float cost) const noexcept;
  Index label_groups() noexcept;
  void consider(const Link& link) noexcept;
  void consider_offers() noexcept;
  void search(Index largest) noexcept;
  void take(const Link& link) noexcept;

  PacedYield& paced_;
  PointBoxes boxes_;
  BoundedVector<float> least_;  // that a link from each point to another group may cost
  BoundedVector<Link> offers_;
  DisjointSets sets_;
  BoundedVector<Index> group_of_;  // each item
  BoundedVector<Index> roots_;     // the items that stand for groups
  BoundedVector<Group> groups_;    // at those
  BoundedVector<Step> steps_;
};

}  // namespace animac::tour
