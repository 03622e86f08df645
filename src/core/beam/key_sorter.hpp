#pragma once

#include <cstdint>

#include "core/base/bounded_vector.hpp"
#include "core/base/maths.hpp"
#include "core/base/yield.hpp"

namespace animac {

// Sorts items by 16-bit keys, in linear time. Those with equal keys keep their order.
class KeySorter {
 public:
  struct Entry {
    std::uint32_t item;
    std::uint16_t key;
  };

  // For a share from 0 to 1.
  static std::uint16_t key_of(float share) noexcept {
    return static_cast<std::uint16_t>(saturate(share) * 0xFFFF);
  }

  explicit KeySorter(std::size_t max_items) : entries_(max_items), spare_(max_items) {}

  void clear() noexcept { entries_.clear(); }
  void add(std::size_t item, std::uint16_t key) noexcept {
    entries_.push_back({static_cast<std::uint32_t>(item), key});
  }
  void sort(Yield yield) noexcept;

  std::span<const Entry> entries() const noexcept { return entries_; }

 private:
  BoundedVector<Entry> entries_, spare_;
};

}  // namespace animac
