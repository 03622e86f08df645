#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace animac::markers {

struct Pair {
  std::size_t row, column;
};

// Pairs rows with columns, each once at most, for the least total cost. So only a negative cost
// makes a pair. `costs` goes row by row.
std::vector<Pair> cheapest_pairs(std::span<const double> costs, std::size_t columns);

}  // namespace animac::markers
