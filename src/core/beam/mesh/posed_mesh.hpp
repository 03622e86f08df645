#pragma once

#include "core/beam/art/deformer.hpp"
#include "core/beam/mesh/triangle_grid.hpp"
#include "core/rig/solid_mesh.hpp"

namespace animac {

// Takes points from a sheet to view space. A backdrop is flat there, so it has a space of its own
// in which to hide its lines: with a plain lens, and behind all else.
class SheetPlacement {
 public:
  SheetPlacement() = default;
  SheetPlacement(const Solid& sheet, const ViewScene& scene) noexcept;

  glm::vec3 operator()(const SheetPoint& mark) const noexcept;
  const Lens& lens() const noexcept { return lens_; }

  // From screen space to the scene's view space.
  glm::vec3 in_scene(const glm::vec3& point) const noexcept;

 private:
  const Solid* sheet_ = nullptr;
  Lens lens_, scene_lens_;
  glm::mat3 axes_{1};
  glm::vec3 depths_{0};  // of a backdrop's axes
  bool is_straight_ = true, is_backdrop_ = false;
};

// A mesh in view space, with one frame's blends and skinning.
class PosedMesh {
 public:
  using Index = SolidMesh::Index;

  // `mesh` must outlive this.
  explicit PosedMesh(const SolidMesh& mesh);

  void set(const Deformer& deformer, const SheetPlacement& placement) noexcept;
  void add_to(TriangleGrid& grid, std::uint32_t bone) const noexcept;

  const SolidMesh& mesh() const noexcept { return *mesh_; }
  const SheetPlacement& placement() const noexcept { return placement_; }
  const glm::vec3& point(Index point) const noexcept { return points_[point]; }
  const glm::vec3& on_screen(Index point) const noexcept { return on_screen_[point]; }
  const glm::vec3& normal(Index corner) const noexcept {
    return normals_[mesh_->corners[corner].normal];
  }
  // About the cosine of the angle between that normal and the way to the eye.
  float facing(Index corner) const noexcept { return facings_[mesh_->corners[corner].normal]; }
  // If not, the eye may be inside it.
  bool is_before_eye() const noexcept { return is_before_eye_; }

 private:
  const SolidMesh* mesh_;
  SheetPlacement placement_;
  std::vector<glm::vec3> points_, on_screen_, normals_;
  std::vector<float> facings_;
  bool is_before_eye_ = true, is_mirrored_ = false;
};

}  // namespace animac
