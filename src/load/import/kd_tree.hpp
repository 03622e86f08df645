#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "load/import/polyline.hpp"

namespace animac {

// A k-d tree for nearest-neighbour queries, from which points can be removed.
class KdTree {
 public:
  static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

  explicit KdTree(std::span<const glm::vec3> points);

  // The index of the nearest point that is left and is within `reach`, or else `none`.
  std::uint32_t nearest(const glm::vec3& to, float reach = 1e18F) const;

  bool has(std::uint32_t index) const { return nodes_[places_[index]].present; }
  void remove(std::uint32_t index);

 private:
  // A subtree is a range of nodes, and its root is the middle one.
  struct Node {
    glm::vec3 point;
    std::uint32_t index;
    Bounds bounds;           // of the subtree
    std::uint32_t left = 0;  // how many of the subtree's points are present
    bool present = true;
  };
  struct Search;

  void build(std::size_t first, std::size_t last);
  void search(std::size_t first, std::size_t last, Search& best) const;

  std::vector<Node> nodes_;
  std::vector<std::uint32_t> places_;  // of each point in `nodes_`
};

// Clusters points around centres that are more than `reach` apart, preferring earlier points as
// centres. Returns the index of each point's nearest centre.
std::vector<std::uint32_t> cluster_points(std::span<const glm::vec3> points, float reach);

}  // namespace animac
