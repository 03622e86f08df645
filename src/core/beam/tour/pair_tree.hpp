#pragma once

#include <vector>

#include "core/base/bounded_vector.hpp"
#include "core/beam/tour/step.hpp"

namespace animac::tour {

// A minimum spanning tree of a few items whose links are slow to cost. It is Prim's algorithm, on
// a table of lower bounds. The caller looks only at the cheapest pair, and either takes it or
// raises its bound, so most pairs are never costed at all.
class PairTree {
 public:
  struct Pair {
    Index inside, outside;  // the tree
    float bound;
  };

  // Each has room to fill out its last vector.
  struct Columns {
    std::vector<float> least;    // of an item's bounds to those inside; endless once it is too
    std::vector<float> nearest;  // the item inside that gives that
    std::vector<float> outside;  // endless for an item that is, and otherwise 0
  };

  explicit PairTree(std::size_t max_items);

  // Starts with every item outside. Fill in the bounds from each, symmetrically, and `join` one.
  void start(Index items) noexcept;
  std::span<float> bounds_from(Index item) noexcept {
    return {&bounds_[std::size_t{item} * items_], items_};
  }

  void join(Index item) noexcept;
  bool is_whole() const noexcept { return joined_ == items_; }

  Pair cheapest() const noexcept;
  void raise(const Pair& pair) noexcept;

  // The bounds from an item that is outside may be rewritten, if it is then renewed.
  bool is_outside(Index item) const noexcept { return columns_.outside[item] != 0; }
  void renew(Index item) noexcept;

 private:
  Index items_ = 0, joined_ = 0;
  BoundedVector<float> bounds_;
  Columns columns_;
};

}  // namespace animac::tour
