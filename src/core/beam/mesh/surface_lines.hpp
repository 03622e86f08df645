#pragma once

#include "core/beam/mesh/line_clipper.hpp"
#include "core/beam/mesh/mesh_detail.hpp"
#include "core/beam/mesh/posed_mesh.hpp"
#include "core/beam/mesh/thinner.hpp"
#include "core/beam/shade/shading.hpp"

namespace animac {

// Finds the lines on a posed mesh, lights them, and hands them to a clipper.
class SurfaceLines {
 public:
  // Both must outlive this.
  SurfaceLines(LineClipper& clipper, PacedYield& paced, std::size_t max_corners,
               std::size_t max_points);

  // `size` is that of the mesh's unit in view space. With no `shading`, all is fully lit.
  void select(const PosedMesh& posed, float size, const Shading* shading) noexcept;

  // Where the surface turns away from the eye, with its borders and wires.
  void find_contours() noexcept;
  void find_creases(const MeshDetail& detail) noexcept;
  // `between` moves them by half their spacing, for the odd field of an interlaced picture.
  void find_slices(const MeshDetail& detail, bool between) noexcept;
  // The mesh's edges, at one level of its line art.
  void find_edges(const LineArt::Level& level, const Deformer& deformer) noexcept;

 private:
  using Index = SolidMesh::Index;
  using EdgePoint = SolidMesh::EdgePoint;
  static constexpr Index none = SolidMesh::none;
  static constexpr int most_slices = 256;

  enum class Role { contour, crease, slice };

  // Ends 2n and 2n + 1 make a segment. Those that have the same key meet.
  struct End {
    EdgePoint place;
    Index key;
    Index next;  // with that key
    bool is_used;
  };

  // Where a slice crosses a triangle.
  struct Crossing {
    std::array<EdgePoint, 2> cuts;
    std::array<Index, 2> keys;
    Index next;  // of that slice
  };

  Index key_at(Index point) const noexcept;
  void add_segment(EdgePoint from, Index from_key, EdgePoint to, Index to_key) noexcept;
  void add_seam(Index edge) noexcept;
  void find_crossing(Index triangle, float height, Index& first) noexcept;
  void add_crossing(const Crossing& crossing, float growth) noexcept;
  void chain_segments(Role role) noexcept;
  void follow(Index end, Role role) noexcept;
  void find_coming_folds(float growth) noexcept;
  glm::vec3 position_of(EdgePoint place) const noexcept;
  LinePoint point_at(EdgePoint place, Role role) const noexcept;

  LineClipper& clipper_;
  PacedYield& paced_;
  const PosedMesh* posed_ = nullptr;
  const SolidMesh* mesh_ = nullptr;
  const Shading* shading_ = nullptr;
  float size_ = 1;
  std::uint16_t row_ = 0;

  BoundedVector<End> ends_;
  std::vector<Index> first_ends_;  // for each key
  BoundedVector<Crossing> crossings_;
  BoundedVector<EdgePoint> places_;  // of the line that is being followed
  Thinner thinner_;
  BoundedVector<LinePoint> line_;
};

}  // namespace animac
