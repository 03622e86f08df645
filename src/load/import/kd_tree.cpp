#include "load/import/kd_tree.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <numeric>

namespace animac {

struct PointTree::Search {
  glm::vec3 to;
  float square;  // of the distance to beat
  std::uint32_t index = none;

  float square_to(const glm::vec3& point) const { return glm::dot(point - to, point - to); }
  float square_to(const Bounds& box) const { return square_to(glm::clamp(to, box.low, box.high)); }
};

PointTree::PointTree(std::span<const glm::vec3> points) : places_(points.size()) {
  nodes_.reserve(points.size());
  for (std::uint32_t i = 0; i < points.size(); ++i) nodes_.push_back({points[i], i});
  build(0, nodes_.size());
}

void PointTree::build(std::size_t first, std::size_t last) {
  if (first == last) return;
  Bounds bounds;
  for (std::size_t i = first; i < last; ++i) bounds.add(nodes_[i].point);
  int axis = 0;
  while (axis < 2 && bounds.extent()[axis] < bounds.greatest()) ++axis;

  const std::size_t middle = std::midpoint(first, last);
  Node* const nodes = nodes_.data();
  std::nth_element(nodes + first, nodes + middle, nodes + last,
                   [axis](const Node& a, const Node& b) { return a.point[axis] < b.point[axis]; });
  nodes[middle].bounds = bounds;
  nodes[middle].left = static_cast<std::uint32_t>(last - first);
  places_[nodes[middle].index] = static_cast<std::uint32_t>(middle);
  build(first, middle);
  build(middle + 1, last);
}

void PointTree::search(std::size_t first, std::size_t last, Search& best) const {
  if (first == last) return;
  const std::size_t middle = std::midpoint(first, last);
  const Node& node = nodes_[middle];
  if (node.left == 0 || best.square_to(node.bounds) >= best.square) return;
  if (node.present && best.square_to(node.point) < best.square) {
    best.square = best.square_to(node.point);
    best.index = node.index;
  }
  const bool lower_first =
      middle + 1 == last || best.square_to(nodes_[std::midpoint(first, middle)].bounds) <
                                best.square_to(nodes_[std::midpoint(middle + 1, last)].bounds);
  if (lower_first) search(first, middle, best);
  search(middle + 1, last, best);
  if (!lower_first) search(first, middle, best);
}

std::uint32_t PointTree::nearest(const glm::vec3& to, float reach) const {
  Search best{to, reach * reach};
  search(0, nodes_.size(), best);
  return best.index;
}

void PointTree::remove(std::uint32_t index) {
  const std::size_t place = places_[index];
  nodes_[place].present = false;
  for (std::size_t first = 0, last = nodes_.size();;) {
    const std::size_t middle = std::midpoint(first, last);
    --nodes_[middle].left;
    if (middle == place) return;
    if (place < middle) {
      last = middle;
    } else {
      first = middle + 1;
    }
  }
}

std::vector<std::uint32_t> leaders_of(std::span<const glm::vec3> points, float reach) {
  std::vector<std::uint32_t> leaders;
  Polyline places;
  PointTree unled(points);
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    if (!unled.has(i)) continue;
    leaders.push_back(i);
    places.push_back(points[i]);
    for (std::uint32_t near = i; near != PointTree::none; near = unled.nearest(points[i], reach)) {
      unled.remove(near);
    }
  }
  const PointTree leading(places);
  std::vector<std::uint32_t> nearest(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) nearest[i] = leaders[leading.nearest(points[i])];
  return nearest;
}

}  // namespace animac
