#pragma once

#include <glm/vec4.hpp>

#include "core/beam/art/deformer.hpp"
#include "core/beam/mesh/packed_mesh.hpp"
#include "core/beam/mesh/sheet_placement.hpp"
#include "core/beam/mesh/triangle_grid.hpp"

namespace animac {

// A mesh in view space, with one frame's blends and skinning.
class PosedMesh {
 public:
  using Index = SolidMesh::Index;

  // `mesh` must outlive this.
  explicit PosedMesh(const SolidMesh& mesh);

  void set(const Deformer& deformer, const SheetPlacement& placement, Hide hide,
           Yield yield) noexcept;
  void add_to(TriangleGrid& grid, std::uint32_t bone) const noexcept;

  const SolidMesh& mesh() const noexcept { return *mesh_; }
  const PackedMesh& packed() const noexcept { return packed_; }
  const SheetPlacement& placement() const noexcept { return placement_; }
  glm::vec3 point(Index point) const noexcept { return points_[point]; }
  glm::vec3 normal(Index corner) const noexcept { return normals_[mesh_->corners[corner].normal]; }
  // About the cosine of the angle between that normal and the way to the eye.
  float facing(Index corner) const noexcept { return facings_[mesh_->corners[corner].normal]; }

  const Box& box() const noexcept { return box_; }
  // If not, the eye may be inside it.
  bool is_before_eye() const noexcept { return is_before_eye_; }
  // Whether nothing shows on the back of a closed shell.
  bool hides_backs() const noexcept { return hides_backs_; }

  // The triangles that a contour crosses, and those that may show.
  std::span<const Index> turning() const noexcept { return {turning_.data(), turning_count_}; }
  std::span<const Index> shown() const noexcept { return {shown_.data(), shown_count_}; }

 private:
  void blend(const Deformer& deformer, Yield yield) noexcept;
  void place_points(const Deformer& deformer, Yield yield) noexcept;
  void find_box(Yield yield) noexcept;
  void find_normals(Yield yield) noexcept;
  void sort_faces(Yield yield) noexcept;

  const SolidMesh* mesh_;
  PackedMesh packed_;
  SheetPlacement placement_;
  std::vector<glm::vec3> blended_;
  std::vector<glm::vec4>
      points_;  // these are in whole packs, and padded so that one load takes each
  std::vector<TrianglePack> triangles_;
  std::vector<glm::vec4> areas_, normals_;
  std::vector<float> facings_;
  std::vector<Index> turning_, shown_;
  std::size_t turning_count_ = 0, shown_count_ = 0;
  Box box_{};
  bool is_before_eye_ = true, is_mirrored_ = false, hides_backs_ = false;
};

}  // namespace animac
