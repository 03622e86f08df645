#pragma once

#include <array>

#include "core/base/paced_yield.hpp"
#include "core/beam/box.hpp"
#include "core/beam/key_sorter.hpp"
#include "core/beam/tour/step.hpp"

namespace animac::tour {

// Points in a hierarchy of boxes. Each is in some group, and can find the nearest in another.
class PointBoxes {
 public:
  static constexpr Index fan = 8;  // points in a leaf, and children of a node

  template <class T>
  using Row = std::array<T, fan>;

  struct Point {
    glm::vec3 place;
    Index item, stop;  // the caller's own
  };

  // Points that are near each other on the screen.
  struct Leaf {
    Row<float> x, y, z;
    Row<int> groups;
  };

  // Its children are earlier nodes, or else leaves. Spare ones have boxes that nothing is near.
  struct Node {
    std::array<Row<float>, 3> low, high;
    Row<int> groups;  // of all of a child's points, or -1 if they differ
    Index first_child;
    bool holds_leaves;
  };

  // For each point of a leaf.
  struct Nearest {
    Row<float> costs;  // squares of distances
    Row<int> points;   // or -1
  };

  // `paced` must outlive this.
  PointBoxes(std::size_t max_points, PacedYield& paced);

  // Call `clear`, `add`, `finish` and `label` before a search.
  void clear() noexcept { added_.clear(); }
  void add(const Point& point) noexcept { added_.push_back(point); }
  void finish(Yield yield) noexcept;
  void label(std::span<const Index> groups_of_items) noexcept;

  // Leaf by leaf, along a curve that keeps them near. The last point is repeated to fill its leaf.
  std::span<const Point> points() const noexcept { return points_; }

  // Looks for points that cost less than these limits. In a dense heap it may not find the nearest.
  Nearest search(Index leaf, const Row<float>& limits) const noexcept;

 private:
  void sort_points(Yield yield) noexcept;
  void add_nodes(Index first_child, Index end, bool holds_leaves) noexcept;

  PacedYield& paced_;
  BoundedVector<Point> added_, points_;
  KeySorter sorter_;
  BoundedVector<Leaf> leaves_;
  BoundedVector<Node> nodes_;  // the root is the last
};

}  // namespace animac::tour
