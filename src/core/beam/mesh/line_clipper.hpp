#pragma once

#include "core/beam/mesh/runs.hpp"
#include "core/beam/mesh/sheet_placement.hpp"
#include "core/beam/visibility.hpp"

namespace animac {

// Finds the parts of a mesh's lines that show. The screen's edge and the triangles come first, and
// the bones afterwards, since how far a rough bone hides depends on the drawing's detail.
class LineClipper {
 public:
  // All must outlive this.
  LineClipper(TriangleGrid& triangles, Visibility& visibility, PacedYield& paced,
              std::size_t max_points);

  // `path` is the solid whose strokes are in view space, with the mesh's box. What no triangle
  // hides goes to `kept`, which is cleared.
  void select(const Solid& path, const SheetPlacement& placement, Hide hide, Runs& kept) noexcept;

  // Takes a line in view space. A closed one ends with its first point.
  void clip(MeshLine line) noexcept;

  // What no bone hides of the selected mesh's runs, or null if no bone is in the way. Valid until
  // the next call.
  Runs* clip_by_bones(const Runs& runs) noexcept;

 private:
  void clip_to_screen(LinePoint from, LinePoint to) noexcept;
  void clip_in_steps(const LinePoint& from, const LinePoint& to) noexcept;
  void clip_by_triangles(const LinePoint& from, const LinePoint& to, float length) noexcept;
  void clip_by_bones(MeshLine line) noexcept;

  TriangleGrid& triangles_;
  Visibility& visibility_;
  PacedYield& paced_;
  const Solid* path_ = nullptr;
  const SheetPlacement* placement_ = nullptr;
  Hide hide_ = Hide::all;
  TriangleGrid::Filter filter_;
  Runs* kept_ = nullptr;
  Runs past_bones_;
  BoundedVector<Arc> arcs_;
};

}  // namespace animac
