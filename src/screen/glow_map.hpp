#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

namespace animac {

// Some neighbouring pixels of a row.
struct PixelRun {
  std::size_t first = 0;
  std::size_t end = 0;

  bool empty() const noexcept { return first >= end; }
  std::size_t size() const noexcept { return empty() ? 0 : end - first; }

  // Extends this run to include the other.
  void cover(const PixelRun& other) noexcept {
    if (other.empty()) return;
    *this = empty() ? other : PixelRun{std::min(first, other.first), std::max(end, other.end)};
  }
};

// A phosphor's light. Most of a screen is dark, and that part need not be read.
struct GlowMap {
  std::span<const float> light;   // in rows from the top
  std::span<const PixelRun> lit;  // for each row; all else is 0

  std::span<const float> lit_part(std::size_t y) const noexcept {
    return light.subspan(y * lit.size() + lit[y].first, lit[y].size());
  }
};

}  // namespace animac
