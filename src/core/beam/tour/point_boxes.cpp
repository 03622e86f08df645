#include "core/beam/tour/point_boxes.hpp"

#include <bit>
#include <glm/common.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/beam/tour/point_boxes.cpp"
#include <hwy/foreach_target.h>  // before highway.h

#include "core/beam/tour/search-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animac::tour::HWY_NAMESPACE {
namespace {

using Leaf = PointBoxes::Leaf;
using Node = PointBoxes::Node;
constexpr Index fan = PointBoxes::fan;

HWY_INLINE Box box_of(const Node& node, Index child) {
  return {{node.low[0][child], node.low[1][child], node.low[2][child]},
          {node.high[0][child], node.high[1][child], node.high[2][child]}};
}

HWY_INLINE Mask differ(Ints groups, int group) {
  return hn::RebindMask(Tag(), hn::Ne(groups, hn::Set(IntTag(), group)));
}

// A bit for each child that is within `limit` of a box, and is not all in `group`.
HWY_INLINE unsigned children_near(const Node& node, const Box& box, int group, float limit) {
  unsigned bits = 0;
  for (Index i = 0; i < fan; i += width()) {
    const auto apart = [&](int axis) HWY_ATTR {
      return gap(load(&node.low[axis][i]), load(&node.high[axis][i]), box.low[axis],
                 box.high[axis]);
    };
    const Mask is_near = hn::And(Lt(length_squared(apart(0), apart(1), apart(2)), all(limit)),
                                 differ(hn::LoadU(IntTag(), &node.groups[i]), group));
    bits |= bits_of(is_near) << i;
  }
  return bits;
}

}  // namespace

// The places of some cells along Hilbert's curve, in a grid of 256 by 256.
void hilbert_lanes(const PointBoxes::Row<int>& columns, const PointBoxes::Row<int>& rows,
                   PointBoxes::Row<int>& places) {
  const IntTag tag;
  for (Index i = 0; i < fan; i += width()) {
    // Each bit in turn is shifted to the sign, and spread into a mask.
    Ints x = hn::ShiftLeft<24>(hn::LoadU(tag, &columns[i]));
    Ints y = hn::ShiftLeft<24>(hn::LoadU(tag, &rows[i]));
    Ints place = hn::Zero(tag);
    for (int level = 0; level < 8; ++level) {
      const Ints right = hn::BroadcastSignBit(x);
      const Ints up = hn::BroadcastSignBit(y);
      const Ints quarter = hn::Xor(hn::And(right, hn::Set(tag, 3)), hn::And(up, hn::Set(tag, 1)));
      place = hn::Or(hn::ShiftLeft<2>(place), quarter);
      // In the lower quarters the curve is mirrored about one diagonal or the other.
      const Ints mirror = hn::AndNot(up, hn::Xor(hn::Xor(x, y), right));
      x = hn::ShiftLeft<1>(hn::Xor(x, mirror));
      y = hn::ShiftLeft<1>(hn::Xor(y, mirror));
    }
    hn::StoreU(place, tag, &places[i]);
  }
}

// A whole vector of points goes down the hierarchy together.
void search_lanes(std::span<const Leaf> leaves, std::span<const Node> nodes, Index leaf,
                  PointBoxes::Nearest& nearest, int& visits) {
  constexpr int most_visits = 100;
  const Leaf& own = leaves[leaf];
  const Box box = box_of(nodes[leaf / fan], leaf % fan);
  const int group = nodes[leaf / fan].groups[leaf % fan];
  for (Index i = 0; i < fan; i += width()) {
    const Floats x = load(&own.x[i]), y = load(&own.y[i]), z = load(&own.z[i]);
    const Ints groups = hn::LoadU(IntTag(), &own.groups[i]);
    Floats least = load(&nearest.costs[i]);
    Floats found = all(-1);
    const auto visit = [&](Index index) HWY_ATTR {
      const Leaf& other = leaves[index];
      Floats point = all(static_cast<float>(static_cast<int>(fan * index)));
      for (Index k = 0; k < fan; ++k, point = Add(point, all(1))) {
        const Floats apart = length_squared(Sub(x, all(other.x[k])), Sub(y, all(other.y[k])),
                                            Sub(z, all(other.z[k])));
        const Floats cost = hn::IfThenElse(differ(groups, other.groups[k]), apart, all(endless));
        found = hn::IfThenElse(Lt(cost, least), point, found);
        least = Min(least, cost);
      }
    };

    if (group < 0) visit(leaf);
    std::array<Index, std::size_t{8} * fan> waiting;  // enough for 8^8 leaves
    std::size_t count = 0;
    waiting[count++] = static_cast<Index>(nodes.size() - 1);
    for (visits = 0; count > 0 && visits < most_visits;) {
      const Node& node = nodes[waiting[--count]];
      unsigned near = children_near(node, box, group < 0 ? -2 : group, greatest_lane(least));
      for (; near != 0; near &= near - 1) {
        const auto k = static_cast<Index>(std::countr_zero(near));
        const Index child = node.first_child + k;
        if (!node.holds_leaves) {
          waiting[count++] = child;
        } else if (child != leaf) {
          ++visits;
          const Mask is_near = Lt(gap_squared(x, y, z, box_of(node, k)), least);
          if (!hn::AllFalse(Tag(), hn::And(is_near, differ(groups, node.groups[k])))) visit(child);
        }
      }
    }
    store(least, &nearest.costs[i]);
    hn::StoreU(hn::ConvertTo(IntTag(), found), IntTag(), &nearest.points[i]);
  }
}

}  // namespace animac::tour::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animac::tour {
namespace {

int common_group(const PointBoxes::Row<int>& groups) noexcept {
  int differences = 0;
  for (const int group : groups) differences |= group ^ groups[0];
  return differences == 0 ? groups[0] : -1;
}

}  // namespace

HWY_EXPORT(hilbert_lanes);
HWY_EXPORT(search_lanes);

PointBoxes::PointBoxes(std::size_t max_points, PacedYield& paced)
    : paced_(paced),
      added_(max_points),
      points_(max_points + fan),
      sorter_(max_points),
      leaves_(max_points / fan + 1),
      nodes_(max_points / fan / (fan - 1) + fan) {}

void PointBoxes::finish(Yield yield) noexcept {
  sort_points(yield);
  leaves_.clear();
  for (std::size_t first = 0; first < points_.size(); first += fan) {
    Leaf& leaf = leaves_.append();
    for (Index k = 0; k < fan; ++k) {
      const glm::vec3& place = points_[first + k].place;
      leaf.x[k] = place.x;
      leaf.y[k] = place.y;
      leaf.z[k] = place.z;
    }
    paced_.after(10);
  }
  nodes_.clear();
  add_nodes(0, static_cast<Index>(leaves_.size()), true);
  for (Index first = 0; first + 1 < nodes_.size();) {
    const auto end = static_cast<Index>(nodes_.size());
    add_nodes(std::exchange(first, end), end, false);
  }
}

void PointBoxes::sort_points(Yield yield) noexcept {
  constexpr float farthest = 2;  // what is far off the screen must not coarsen the grid
  glm::vec2 low(farthest), high(-farthest);
  for (const Point& point : added_) {
    low = glm::min(low, glm::vec2(point.place));
    high = glm::max(high, glm::vec2(point.place));
    paced_.after(1);
  }
  low = glm::max(low, -farthest);
  const glm::vec2 size = glm::min(high, farthest) - low;
  const float scale = 1 / std::max({size.x, size.y, 1e-3F});

  sorter_.clear();
  for (std::size_t first = 0; first < added_.size(); first += fan) {
    const std::size_t count = std::min<std::size_t>(fan, added_.size() - first);
    Row<int> columns{}, rows{}, places{};
    for (std::size_t k = 0; k < count; ++k) {
      const glm::vec2 share = scale * (glm::vec2(added_[first + k].place) - low);
      columns[k] = static_cast<int>(255 * saturate(share.x));
      rows[k] = static_cast<int>(255 * saturate(share.y));
    }
    HWY_DYNAMIC_DISPATCH(hilbert_lanes)(columns, rows, places);
    for (std::size_t k = 0; k < count; ++k)
      sorter_.add(first + k, static_cast<std::uint16_t>(places[k]));
    paced_.after(40);
  }
  sorter_.sort(yield);

  points_.clear();
  for (const KeySorter::Entry& next : sorter_.entries()) {
    points_.push_back(added_[next.item]);
    paced_.after(2);
  }
  while (points_.size() % fan != 0) points_.push_back(points_.back());
}

// Adds one level of the hierarchy.
void PointBoxes::add_nodes(Index first_child, Index end, bool holds_leaves) noexcept {
  constexpr float nowhere = 1e18F;  // whose square is still a float
  for (; first_child < end; first_child += fan) {
    Node& node = nodes_.append();
    node.first_child = first_child;
    node.holds_leaves = holds_leaves;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      node.low[axis].fill(nowhere);
      node.high[axis].fill(-nowhere);
      for (Index k = 0, child = first_child; k < fan && child < end; ++k, ++child) {
        const auto row = [&](const auto side) -> const Row<float>& {
          return holds_leaves ? leaves_[child].*std::array{&Leaf::x, &Leaf::y, &Leaf::z}[axis]
                              : (nodes_[child].*side)[axis];
        };
        node.low[axis][k] = std::ranges::min(row(&Node::low));
        node.high[axis][k] = std::ranges::max(row(&Node::high));
      }
    }
    paced_.after(150);
  }
}

void PointBoxes::label(std::span<const Index> groups_of_items) noexcept {
  const Point* point = points_.begin();
  for (Leaf& leaf : leaves_) {
    for (int& group : leaf.groups) group = static_cast<int>(groups_of_items[(point++)->item]);
    paced_.after(10);
  }
  for (Node& node : nodes_) {
    for (Index k = 0, child = node.first_child; k < fan; ++k, ++child) {
      const bool is_spare = node.low[0][k] > node.high[0][k];
      node.groups[k] =
          is_spare ? node.groups[0]
                   : common_group(node.holds_leaves ? leaves_[child].groups : nodes_[child].groups);
    }
    paced_.after(30);
  }
}

PointBoxes::Nearest PointBoxes::search(Index leaf, const Row<float>& limits) const noexcept {
  Nearest nearest{limits};
  int visits = 0;
  HWY_DYNAMIC_DISPATCH(search_lanes)(leaves_, nodes_, leaf, nearest, visits);
  paced_.after(60 + 12 * static_cast<std::size_t>(visits));
  return nearest;
}

}  // namespace animac::tour
#endif
