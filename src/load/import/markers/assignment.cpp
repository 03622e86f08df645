#include "load/import/markers/assignment.hpp"

#include <algorithm>
#include <cmath>

namespace animac::markers {

// The Hungarian method: each row in turn is added by the shortest path that frees a column.
std::vector<Pair> cheapest_pairs(std::span<const double> costs, std::size_t columns) {
  if (costs.empty()) return {};
  const std::size_t rows = costs.size() / columns;
  const std::size_t width = std::max(rows, columns);  // also the column where a path starts
  const std::size_t no_row = rows;
  const auto cost = [&](std::size_t row, std::size_t column) {
    return column < columns && costs[row * columns + column] < 0 ? costs[row * columns + column]
                                                                 : 0;
  };
  std::vector<double> row_price(rows), column_price(width + 1), slack;
  std::vector<std::size_t> owner(width + 1, no_row), came_from(width);
  std::vector<char> is_reached;
  for (std::size_t added = 0; added < rows; ++added) {
    slack.assign(width + 1, HUGE_VAL);
    is_reached.assign(width + 1, 0);
    std::size_t at = width;
    owner[at] = added;
    while (owner[at] != no_row) {
      is_reached[at] = 1;
      std::size_t next = width;
      for (std::size_t column = 0; column < width; ++column) {
        if (is_reached[column] != 0) continue;
        const double reduced =
            cost(owner[at], column) - row_price[owner[at]] - column_price[column];
        if (reduced < slack[column]) came_from[column] = at;
        slack[column] = std::min(slack[column], reduced);
        if (slack[column] < slack[next] ||
            (slack[column] == slack[next] && owner[column] == no_row))
          next = column;
      }
      const double least = slack[next];
      for (std::size_t column = 0; column <= width; ++column) {
        if (is_reached[column] != 0) row_price[owner[column]] += least;
        (is_reached[column] != 0 ? column_price : slack)[column] -= least;
      }
      at = next;
    }
    for (; at != width; at = came_from[at]) owner[at] = owner[came_from[at]];
  }
  std::vector<Pair> pairs;
  for (std::size_t column = 0; column < columns; ++column) {
    if (owner[column] != no_row && cost(owner[column], column) < 0)
      pairs.push_back({owner[column], column});
  }
  return pairs;
}

}  // namespace animac::markers
