#include "load/adl/solve/scc.hpp"

#include <algorithm>
#include <cstdint>

namespace animac::adl {

std::vector<std::vector<std::size_t>> strongly_connected_components(
    std::span<const std::vector<std::size_t>> needs) {
  constexpr std::size_t unseen = 0, grouped = SIZE_MAX;
  struct Visit {
    std::size_t node, height, next = 0;
  };
  std::vector<std::vector<std::size_t>> groups;
  std::vector<std::size_t> lowest(needs.size(),
                                  unseen);  // the least height in `open` that it reaches
  std::vector<std::size_t> open;
  std::vector<Visit> path;
  const auto enter = [&](std::size_t node) {
    open.push_back(node);
    lowest[node] = open.size();
    path.push_back({node, open.size()});
  };

  for (std::size_t root = 0; root < needs.size(); ++root) {
    if (lowest[root] == unseen) enter(root);
    while (!path.empty()) {
      const auto [node, height, next] = path.back();
      if (next < needs[node].size()) {
        const std::size_t needed = needs[node][next];
        if (lowest[needed] == unseen) {
          enter(needed);
        } else {
          lowest[node] = std::min(lowest[node], lowest[needed]);
          ++path.back().next;
        }
        continue;
      }
      path.pop_back();
      if (lowest[node] != height) continue;
      auto& group =
          groups.emplace_back(open.begin() + static_cast<std::ptrdiff_t>(height - 1), open.end());
      open.resize(height - 1);
      for (const std::size_t member : group) lowest[member] = grouped;
      std::ranges::sort(group);
    }
  }
  return groups;
}

}  // namespace animac::adl
