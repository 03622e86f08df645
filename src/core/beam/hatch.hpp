#pragma once

#include <cstdint>

#include "core/base/bounded_vector.hpp"
#include "core/beam/rings.hpp"
#include "core/beam/visibility.hpp"

namespace animac {

// Covers the visible skin of one bone with lines, and links those on neighbouring rings into
// patches.
class Hatch {
 public:
  explicit Hatch(std::size_t max_rings) : rings_(max_rings), lines_(max_rings) {}

  void cover(const Solid& solid, const Lens& lens, Visibility& visibility, const DrawStyle& style,
             float spacing) noexcept;

  // A ring that is cut may be in several patches. During each visit it holds that patch's line.
  template <class Visit>
  void for_each_patch(Visit visit) noexcept {
    for (const Line& first : lines_) {
      if (first.continues) continue;
      std::size_t end = 0;
      for (const Line* line = &first; line != nullptr; line = line->next) {
        rings_.from[line->last] = line->from;
        rings_.to[line->last] = line->to;
        end = line->last + std::size_t{1};
      }
      visit(SkinPatch{rings_, first.ring, end});
    }
  }

 private:
  // A visible part of a ring, or the only lines of several in a row.
  struct Line {
    std::uint32_t ring, last;
    float from, to;  // angles on the last
    bool continues;  // a patch that started on an earlier ring
    Line* next;      // the line of the next ring that continues its patch
  };

  static float overlap(const Line& a, const Line& b) noexcept;
  static Line* best_match(const Line& line, std::span<Line> others) noexcept;
  static void link(std::span<Line> before, std::span<Line> after) noexcept;

  void keep_all() noexcept;
  void keep_visible(std::span<const VisibleSpan> spans, Yield yield) noexcept;

  Rings rings_;
  BoundedVector<Line> lines_;
};

}  // namespace animac
