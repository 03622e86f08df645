#include "core/beam/spanning_tree.hpp"

#include <bit>
#include <glm/common.hpp>

namespace animac {

SpanningTree::SpanningTree(std::size_t max_items)
    : nodes_(max_items / 4 + fan), items_(max_items), order_(max_items), links_(max_items) {}

std::span<const SpanningTree::Link> SpanningTree::grow(std::span<const Box> boxes,
                                                       Costs& costs) noexcept {
  boxes_ = boxes;
  nodes_.clear();
  items_.clear();
  order_.clear();
  links_.clear();
  for (Link& link : tried_) link.from = none;
  for (Index i = 0; i < boxes.size(); ++i) {
    items_.push_back({i, 1, {0}, {}});
    order_.push_back(i);
  }
  add_node(order_);
  while (links_.size() + 1 < boxes.size()) {
    find_links(label_groups(), costs);
    if (!merge_groups()) break;
  }
  return links_;
}

Box SpanningTree::bounds_of(std::span<const Index> items) const noexcept {
  Box box = boxes_[items[0]];
  for (const Index i : items.subspan(1))
    box = {glm::min(box.low, boxes_[i].low), glm::max(box.high, boxes_[i].high)};
  return box;
}

// Makes each run of so many items compact, by halving them across the longer side of their box.
// NOLINTNEXTLINE(misc-no-recursion): three deep
void SpanningTree::sort_into_runs(std::span<Index> items, std::size_t run) noexcept {
  if (items.size() <= run) return;
  const Box box = bounds_of(items);
  const int axis = box.high.x - box.low.x > box.high.y - box.low.y ? 0 : 1;
  const std::size_t half = (items.size() + run - 1) / run / 2 * run;
  std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(half), {},
                           [&](Index i) { return boxes_[i].low[axis] + boxes_[i].high[axis]; });
  sort_into_runs(items.first(half), run);
  sort_into_runs(items.subspan(half), run);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the logarithm of their number
SpanningTree::Index SpanningTree::add_node(std::span<Index> items) noexcept {
  std::size_t run = 1;
  while (run * fan < items.size()) run *= fan;
  if (run > 1) sort_into_runs(items, run);

  const auto index = static_cast<Index>(nodes_.size());
  Node& node = nodes_.append() = {};
  node.holds_items = run == 1;
  for (std::size_t first = 0; first < items.size(); first += run, ++node.size) {
    const std::span<Index> own = items.subspan(first, std::min(run, items.size() - first));
    const Box box = bounds_of(own);
    for (int axis = 0; axis < 3; ++axis) {
      node.low[axis][node.size] = box.low[axis];
      node.high[axis][node.size] = box.high[axis];
    }
    node.children[node.size] = node.holds_items ? own[0] : add_node(own);
  }
  return index;
}

SpanningTree::Index SpanningTree::group_of(Index item) noexcept {
  while (items_[item].parent != item)
    item = items_[item].parent = items_[items_[item].parent].parent;
  return item;
}

// Leaves each item's parent as its group. Returns the largest group.
SpanningTree::Index SpanningTree::label_groups() noexcept {
  Index largest = group_of(0);
  for (Index i = 0; i < items_.size(); ++i) {
    const Index group = items_[i].parent = group_of(i);
    items_[i].best = {};
    if (items_[group].size > items_[largest].size) largest = group;
  }
  for (std::size_t i = nodes_.size(); i-- > 0;) {
    Node& node = nodes_[i];
    for (Index k = 0; k < node.size; ++k) {
      if (node.holds_items) {
        node.groups[k] = items_[node.children[k]].parent;
        continue;
      }
      const Node& child = nodes_[node.children[k]];
      const auto alike =
          std::count(child.groups.begin(), child.groups.begin() + child.size, child.groups[0]);
      node.groups[k] = static_cast<Index>(alike) == child.size ? child.groups[0] : none;
    }
  }
  return largest;
}

// The largest group need not search, since the others will reach it.
void SpanningTree::find_links(Index largest, Costs& costs) noexcept {
  constexpr int most_overlaps = 32;  // in a heap of items, any of so many will do
  const auto offer = [&](const Link& link) {
    for (const Index end : {link.from, link.to}) {
      Link& best = items_[items_[end].parent].best;
      if (link.cost < best.cost) best = link;
    }
  };
  for (Item& item : items_) {
    if (item.nearest.to != none && items_[item.nearest.to].parent == item.parent)
      item.nearest.to = none;
    if (item.nearest.to != none) offer(item.nearest);
  }
  for (Index i = 0; i < items_.size(); ++i) {
    Item& item = items_[i];
    const float limit = items_[item.parent].best.cost;
    if (item.parent == largest || item.nearest.to != none || item.nearest.cost >= limit) continue;
    item.nearest = {limit, i};
    overlaps_left_ = most_overlaps;
    search(nodes_[0], i, item.nearest, costs);
    if (item.nearest.to != none) offer(item.nearest);
  }
  items_[largest].best = {};
}

// Tries a node's children from the nearest out. Floats that are not negative sort as their bits do,
// and a compiler will vectorise that. The low bits carry the child.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the nodes
void SpanningTree::search(const Node& node, Index item, Link& link, Costs& costs) noexcept {
  constexpr std::int32_t tried = std::numeric_limits<std::int32_t>::max();
  constexpr auto lanes = static_cast<std::int32_t>(fan);
  const Box box = boxes_[item];
  const Index group = items_[item].parent;
  const auto size = static_cast<std::int32_t>(node.size);
  std::array<std::int32_t, fan> gaps{};
#pragma GCC unroll 1  // unrolled first, it would not be vectorised
  for (std::int32_t k = 0; k < lanes; ++k) {
    const auto beyond = [&](int axis) {
      const float below = positive_part(box.low[axis] - node.high[axis][k]);
      const float gap = below + positive_part(node.low[axis][k] - box.high[axis]);
      return gap * gap;
    };
    const auto bits = std::bit_cast<std::int32_t>(beyond(0) + beyond(1) + beyond(2));
    const std::int32_t key = (bits & tried & -lanes) | k;
    const std::int32_t unless_own = node.groups[k] == group ? tried : key;
    gaps[k] = k < size ? unless_own : tried;
  }
  while (overlaps_left_ > 0 || link.to == none) {
    std::int32_t least = tried;
    for (const std::int32_t gap : gaps) least = std::min(least, gap);
    if ((least & -lanes) >= std::bit_cast<std::int32_t>(link.cost)) return;
    const std::int32_t k = least & (lanes - 1);
    gaps[k] = tried;
    if (!node.holds_items) {
      search(nodes_[node.children[k]], item, link, costs);
      continue;
    }
    if (least < lanes) --overlaps_left_;
    try_link(item, node.children[k], link, costs);
  }
}

// A pair comes up from both sides, and in round after round.
void SpanningTree::try_link(Index item, Index other, Link& link, Costs& costs) noexcept {
  const auto [from, to] = std::minmax(item, other);
  Link& known = tried_[(from * 37 + to) % tried_.size()];
  if (known.from != from || known.to != to || (known.exit == none && known.cost < link.cost)) {
    known = {link.cost, from, to};
    if (!costs.improve(from, to, known)) known.exit = none;
  }
  if (known.exit == none || known.cost >= link.cost) return;
  link = {known.cost, item, other, known.exit, known.entry};
  if (item != from) std::swap(link.exit, link.entry);
}

// Returns false if no group has a link.
bool SpanningTree::merge_groups() noexcept {
  const std::size_t before = links_.size();
  for (const Item& item : items_) {
    if (item.best.to == none) continue;
    Index large = group_of(item.best.from);
    Index small = group_of(item.best.to);
    if (large == small) continue;
    if (items_[large].size < items_[small].size) std::swap(large, small);
    items_[small].parent = large;
    items_[large].size += items_[small].size;
    links_.push_back(item.best);
  }
  return links_.size() > before;
}

}  // namespace animac
