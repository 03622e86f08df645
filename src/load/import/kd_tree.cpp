#include "load/import/kd_tree.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <numeric>

namespace animac {

struct KdTree::Search {
  glm::vec3 to;
  float square;  // of the distance to beat
  std::uint32_t index = none;

  float square_to(const glm::vec3& point) const { return glm::dot(point - to, point - to); }
  float square_to(const Bounds& box) const { return square_to(glm::clamp(to, box.low, box.high)); }
};

KdTree::KdTree(std::span<const glm::vec3> points) : places_(points.size()) {
  nodes_.reserve(points.size());
  for (std::uint32_t i = 0; i < points.size(); ++i) nodes_.push_back({points[i], i});
  build(0, nodes_.size());
}

void KdTree::build(std::size_t first, std::size_t last) {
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

void KdTree::search(std::size_t first, std::size_t last, Search& best) const {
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

std::uint32_t KdTree::nearest(const glm::vec3& to, float reach) const {
  Search best{to, reach * reach};
  search(0, nodes_.size(), best);
  return best.index;
}

void KdTree::remove(std::uint32_t index) {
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

std::vector<std::uint32_t> cluster_points(std::span<const glm::vec3> points, float reach) {
  std::vector<std::uint32_t> centres;
  Polyline places;
  KdTree unassigned(points);
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    if (!unassigned.has(i)) continue;
    centres.push_back(i);
    places.push_back(points[i]);
    for (std::uint32_t near = i; near != KdTree::none;
         near = unassigned.nearest(points[i], reach)) {
      unassigned.remove(near);
    }
  }
  const KdTree centre_tree(places);
  std::vector<std::uint32_t> nearest(points.size());
  for (std::size_t i = 0; i < points.size(); ++i)
    nearest[i] = centres[centre_tree.nearest(points[i])];
  return nearest;
}

}  // namespace animac
