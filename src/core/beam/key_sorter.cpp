#include "core/beam/key_sorter.hpp"

#include <array>
#include <numeric>

#include "core/base/paced_yield.hpp"

namespace animac {

// A radix sort, a byte at a time.
void KeySorter::sort(Yield yield) noexcept {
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
