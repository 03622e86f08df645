#pragma once

#include "core/beam/mesh/line_point.hpp"
#include "core/beam/mesh/posed_mesh.hpp"
#include "core/beam/visibility.hpp"

namespace animac {

// Collects the parts of a mesh's lines that are on the screen, and that no triangle or bone hides.
class LineClipper {
 public:
  // No segment of a run is longer on the screen.
  static constexpr float longest_step = 0.04F;

  // `triangles` and `visibility` must outlive this.
  LineClipper(TriangleGrid& triangles, Visibility& visibility, std::size_t max_points);

  // `path` is the solid whose strokes are in view space, with the mesh's box.
  void select(const Solid& path, const SheetPlacement& placement, Hide hide) noexcept;

  // Takes a line in view space. A closed one ends with its first point.
  void clip(MeshLine line) noexcept;

  Runs& visible() noexcept { return visible_; }

 private:
  void clip_to_screen(LinePoint from, LinePoint to, Runs& kept) noexcept;
  void clip_by_triangles(const LinePoint& from, const LinePoint& to, Runs& kept) noexcept;
  void clip_by_bones(MeshLine line) noexcept;
  void close_up(std::size_t first_run) noexcept;

  TriangleGrid& triangles_;
  Visibility& visibility_;
  const SheetPlacement* placement_ = nullptr;
  TriangleGrid::Filter filter_;
  bool is_near_bones_ = false;
  Runs before_bones_, visible_;
  BoundedVector<Arc> arcs_;
};

}  // namespace animac
