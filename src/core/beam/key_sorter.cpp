#include "core/beam/key_sorter.hpp"

#include <array>
#include <numeric>

#include "core/base/paced_yield.hpp"

namespace animac {

// A radix sort, a byte at a time, or for a few an insertion sort.
void KeySorter::sort(Yield yield) noexcept {
  constexpr std::size_t few = 32;
  if (entries_.size() <= few) {
    for (std::size_t i = 1; i < entries_.size(); ++i) {
      const Entry next = entries_[i];
      std::size_t place = i;
      for (; place > 0 && entries_[place - 1].key > next.key; --place)
        entries_[place] = entries_[place - 1];
      entries_[place] = next;
    }
    return;
  }
  PacedYield paced(yield);
  for (const unsigned shift : {0U, 8U}) {
    const auto digit = [shift](const Entry& entry) { return (entry.key >> shift) & 0xFFU; };
    std::array<std::uint32_t, 256> places{};
    for (const Entry& entry : entries_) {
      ++places[digit(entry)];
      paced.after(1);
    }
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    spare_.clear();
    const std::span<Entry> sorted = spare_.append(entries_.size());
    for (const Entry& entry : entries_) {
      sorted[places[digit(entry)]++] = entry;
      paced.after(1);
    }
    std::swap(entries_, spare_);
  }
}

}  // namespace animac
