#pragma once

#include <vector>

#include "core/beam/box.hpp"
#include "core/beam/key_sorter.hpp"

namespace animac {

// Finds which of many boxes may hide another, 64 boxes at a time. The screen is cut into strips,
// and each strip has bit sets of the boxes that start at or before it and of those that end after
// it. The bits are in order of depth, so a search can stop early.
class BoxIndex {
 public:
  explicit BoxIndex(std::size_t max_boxes);

  // Call `clear`, `add` and `finish` before any query.
  void clear() noexcept;
  void add(std::size_t item, const Box& box) noexcept;
  void finish(Yield yield) noexcept;

  // The items whose boxes overlap `box` on the screen, and reach nearer the eye than its back. They
  // are written to `room`, the nearest first, until that is full.
  std::span<const std::uint32_t> before(const Box& box,
                                        std::span<std::uint32_t> room) const noexcept;

 private:
  struct Entry {
    Box box;
    std::uint32_t item;
  };

  static constexpr std::size_t sides = 4;  // left and bottom, then right and top negated

  std::size_t row(std::size_t side, float place) const noexcept;
  std::uint16_t key_of(float depth) const noexcept;

  std::size_t words_, strips_;
  std::vector<std::uint64_t> bits_;
  BoundedVector<Entry> added_, sorted_;
  KeySorter sorter_;
  float nearest_ = 0, farthest_ = 0;  // of the boxes' fronts
};

}  // namespace animac
