#include "core/beam/mesh/posed_mesh.hpp"

#include <glm/common.hpp>

#include "core/beam/mesh/line_point.hpp"
#include "core/beam/skin/surface.hpp"

namespace animac {

SheetPlacement::SheetPlacement(const Solid& sheet, const ViewScene& scene) noexcept
    : sheet_(&sheet), scene_lens_(scene.lens()) {
  const Surface& surface = *sheet.surface;
  is_straight_ = surface.ribs.empty() && surface.wring == 0;
  is_backdrop_ = surface.is_backdrop;
  if (!is_backdrop_) lens_ = scene_lens_;
  axes_ = {surface.wide * (sheet.own_u.x * sheet.u + sheet.own_u.y * sheet.v), sheet.d,
           surface.deep * (sheet.own_u.x * sheet.v - sheet.own_u.y * sheet.u)};
  const glm::mat3 own = scene.posed()[surface.bone].start.axes;
  depths_ = {surface.wide * own[0].z, own[1].z, surface.deep * own[2].z};
}

glm::vec3 SheetPlacement::operator()(const SheetPoint& mark) const noexcept {
  constexpr float farthest = 1e4F;  // keeps every product finite
  constexpr float behind_all = -64;
  const glm::vec3 own(mark.u, mark.along, mark.v);
  glm::vec3 point =
      is_straight_ ? sheet_->start + axes_ * own : sheet_->point({mark.along, mark.u}, mark.v);
  if (is_backdrop_) point = {scene_lens_.project(point), glm::dot(depths_, own) + behind_all};
  return glm::clamp(point, -farthest, farthest);
}

glm::vec3 SheetPlacement::in_scene(const glm::vec3& point) const noexcept {
  if (!is_backdrop_) return from_screen_space(point, lens_);
  const float depth = sheet_->start.z;
  return {(glm::vec2(point) - scene_lens_.pan) / scene_lens_.magnification(depth), depth};
}

PosedMesh::PosedMesh(const SolidMesh& mesh)
    : mesh_(&mesh),
      points_(mesh.points.size()),
      on_screen_(points_.size()),
      normals_(mesh.normals.size()),
      facings_(normals_.size()) {}

void PosedMesh::set(const Deformer& deformer, const SheetPlacement& placement) noexcept {
  const SolidMesh& mesh = *mesh_;
  placement_ = placement;
  const Lens lens = placement.lens();
  std::ranges::copy(mesh.points, points_.begin());
  for (std::size_t blend = 0; blend < mesh.shifts.size(); ++blend) {
    const float weight = deformer.blend_weight(blend);
    if (weight == 0) continue;
    for (std::size_t i = 0; i < points_.size(); ++i) points_[i] += weight * mesh.shifts[blend][i];
  }

  float nearest = 1;
  for (std::size_t i = 0; i < points_.size(); ++i) {
    points_[i] = placement(
        deformer.mark(points_[i], mesh.skin_weights.empty() ? nullptr : &mesh.skin_weights[i]));
    on_screen_[i] = to_screen_space(points_[i], lens);
    nearest = std::min(nearest, before_near_plane(points_[i], lens));
  }
  is_before_eye_ = nearest > 0;

  is_mirrored_ = mesh.find_normals(points_, normals_);
  // A face that is just edge on counts as turned away, since its near edge hides its far one.
  constexpr float edge_on = 0.004F;
  for (std::size_t i = 0; i < normals_.size(); ++i)
    facings_[i] = glm::dot(normals_[i], lens.toward_eye(points_[mesh.normals[i].point])) - edge_on;
}

void PosedMesh::add_to(TriangleGrid& grid, std::uint32_t bone) const noexcept {
  const std::vector<SolidMesh::Corner>& corners = mesh_->corners;
  for (std::size_t first = 0; first < corners.size(); first += 3) {
    const Index a = corners[first].point, b = corners[first + 1].point,
                c = corners[first + 2].point;
    if (!is_before_eye_) {
      grid.add_clipped({points_[a], points_[b], points_[c]}, placement_.lens(), bone);
      continue;
    }
    const bool faces_eye = (cross_2d(on_screen_[b] - on_screen_[a], on_screen_[c] - on_screen_[a]) >
                            0) != is_mirrored_;
    if (faces_eye || !corners[first].is_closed)
      grid.add(on_screen_[a], on_screen_[b], on_screen_[c], bone);
  }
}

}  // namespace animac
