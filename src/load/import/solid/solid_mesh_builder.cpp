#include "load/import/solid/solid_mesh_builder.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "load/import/solid/creases.hpp"
#include "load/import/solid/reduction.hpp"
#include "load/import/solid/slice_heights.hpp"
#include "load/import/solid/smoothing.hpp"
#include "load/import/solid/survey.hpp"
#include "load/import/solid/topology.hpp"

namespace animac {
namespace {

constexpr std::size_t most_solid_triangles = 10'000;  // a tenth of a core, at most
constexpr std::size_t least_to_coarsen = 200;

bool is_flat(const SolidMesh& mesh) {
  constexpr float thickness = 1e-3F;
  SolidMesh::Index largest = 0;
  for (SolidMesh::Index first = 0; first < mesh.corners.size(); first += 3) {
    if (glm::length(area_at(mesh, first)) > glm::length(area_at(mesh, largest))) largest = first;
  }
  const glm::vec3 normal = face_normal(mesh, largest);
  return std::ranges::all_of(mesh.corners, [&](const SolidMesh::Corner& corner) {
    const glm::vec3 way = mesh.points[corner.point] - mesh.points[mesh.start_of(largest)];
    return std::abs(glm::dot(way, normal)) < thickness;
  });
}

std::shared_ptr<const SolidMesh> solid_of(const SkinnedMesh& model, float error, bool may_round,
                                          std::span<const LineArt::Bind> binds) {
  constexpr std::size_t most_wires = 2000;
  SolidMesh mesh = link_faces(model);
  mesh.error = error;
  mesh.is_drawing = is_flat(mesh) || mesh.wires.size() > most_wires;
  if (mesh.is_drawing) mesh.wires.clear();  // the levels of its line art have them
  mark_sharp_edges(mesh);
  if (may_round) round_off(mesh);
  share_normals(mesh);
  mesh.heights = slice_heights(mesh, binds);
  mesh.top = static_cast<SolidMesh::Index>(
      std::ranges::max_element(mesh.points, {}, [](const glm::vec3& point) { return point.y; }) -
      mesh.points.begin());
  survey_mesh(mesh, find_creases(mesh));

  if (mesh.triangle_count() > least_to_coarsen) {
    SkinnedMesh coarse = model;
    error += simplify_mesh(coarse, mesh.triangle_count() / 4);
    if (!coarse.triangles.empty() && 2 * coarse.triangles.size() < mesh.triangle_count())
      mesh.coarser = solid_of(coarse, error, false, binds);
  }
  return std::make_shared<const SolidMesh>(std::move(mesh));
}

}  // namespace

std::shared_ptr<const SolidMesh> make_solid_mesh(const SkinnedMesh& model,
                                                 std::span<const LineArt::Bind> binds) {
  SkinnedMesh welded = weld(model);
  const float error = simplify_mesh(welded, most_solid_triangles);
  if (welded.triangles.empty()) return nullptr;
  // A point between two others is not skinned to a place between theirs, so it would dent a joint.
  return solid_of(welded, error, welded.skin_weights.empty(), binds);
}

}  // namespace animac
