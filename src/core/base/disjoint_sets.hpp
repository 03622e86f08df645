#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace animac {

// Union-find. A set's root is its least member. It allocates only on construction.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t size) : parents_(size) { reset(); }

  void reset() noexcept { reset(parents_.size()); }
  // Only the first `size` members may then be used.
  void reset(std::size_t size) noexcept { std::iota(parents_.data(), parents_.data() + size, 0U); }

  std::uint32_t root(std::uint32_t member) noexcept {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  // Returns whether they were apart.
  bool unite(std::uint32_t a, std::uint32_t b) noexcept {
    a = root(a);
    b = root(b);
    parents_[a < b ? b : a] = a < b ? a : b;
    return a != b;
  }

 private:
  std::vector<std::uint32_t> parents_;
};

}  // namespace animac
