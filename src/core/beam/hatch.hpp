#pragma once

#include <cstdint>

#include "core/base/bounded_vector.hpp"
#include "core/beam/draw_style.hpp"
#include "core/beam/facing.hpp"
#include "core/beam/visibility.hpp"

namespace animac {

// A band of skin one spacing wide, to be drawn by a line round its middle. Where nothing cuts
// them, the rings of one facet go as a single entry, which saves most of the cost of a frame.
struct Ring {
  ProfilePoint near_edge, middle;  // of the first
  ProfilePoint far_edge;           // of the last
  ProfilePoint step;               // from one to the next
  int count;
  int row;  // of the first. It counts from the start of the side, and sets which way a line runs.
  float width;
  Facing facing;

  ProfilePoint last_middle() const noexcept {
    return middle + step * static_cast<float>(count - 1);
  }
  bool leads_to(const Ring& other) const noexcept { return row + count == other.row; }

  Ring part(int first, int size) const noexcept {
    const ProfilePoint centre = middle + step * static_cast<float>(first);
    return {first == 0 ? near_edge : centre - step * 0.5F,
            centre,
            first + size == count ? far_edge : centre + step * (static_cast<float>(size) - 0.5F),
            step,
            size,
            row + first,
            width,
            facing};
  }
};

// A visible part of a ring.
struct Line {
  static constexpr std::int32_t none = -1;

  std::uint32_t ring;
  float from, to;     // angles, in rising order
  float breadth;      // on the screen, for a radius of 1
  std::int32_t next;  // the line of the next ring that continues its patch
  bool continues;     // a patch that started on an earlier ring

  bool whole() const noexcept { return to - from > two_pi - 1e-4F; }
  float centre() const noexcept { return (from + to) / 2; }
};

// Covers the visible skin of one bone with lines, and links them into patches: runs of lines on
// neighbouring rings, which the beam can draw without leaving the skin.
class Hatch {
 public:
  explicit Hatch(std::size_t max_rings);

  void cover(const Solid& solid, const Lens& lens, Visibility& visibility, const DrawStyle& style,
             float spacing) noexcept;

  std::span<const Ring> rings() const noexcept { return rings_; }
  std::span<const Line> lines() const noexcept { return lines_; }

 private:
  void keep_all() noexcept;
  std::span<const VisibleSpan> probe_rings(Visibility& visibility) noexcept;
  void keep_visible(std::span<const VisibleSpan> visible_spans, bool singly) noexcept;
  void keep_clear(const Ring& run, int first, int end, bool singly) noexcept;
  void keep_spans(const Ring& ring, std::span<const VisibleSpan> visible_spans) noexcept;
  void link_patches() noexcept;

  BoundedVector<Ring> runs_;  // as cut, if they are still to be divided
  BoundedVector<Ring> rings_;
  BoundedVector<Arc> arcs_;
  BoundedVector<int> arc_rows_;
  BoundedVector<Line> lines_;
};

// What to add to the angles of `b`, in whole turns, to bring it alongside `a`.
inline float alongside(const Line& a, const Line& b) noexcept {
  const float apart = a.centre() - b.centre();
  return apart > pi ? two_pi : apart < -pi ? -two_pi : 0;
}

}  // namespace animac
