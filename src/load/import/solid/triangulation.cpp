#include "load/import/solid/triangulation.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <span>

#include "load/import/solid/reduction.hpp"

namespace animac {
namespace {

// Ear clipping, which makes a fan of a convex face. Once `work_left` runs out, all are fans.
void clip_ears(std::span<const std::uint32_t> face, SkinnedMesh& model, std::int64_t& work_left) {
  const std::vector<glm::vec3>& points = model.points;
  glm::vec3 normal(0);
  for (std::size_t i = 2; i < face.size(); ++i)
    normal += glm::cross(points[face[i - 1]] - points[face[0]], points[face[i]] - points[face[0]]);
  const auto turn = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    return glm::dot(glm::cross(points[b] - points[a], points[c] - points[a]), normal);
  };

  std::vector<std::uint32_t> left(face.begin(), face.end());
  for (std::size_t tip = 1, misses = 0; left.size() > 3 && misses < left.size() && work_left > 0;) {
    const std::size_t count = left.size();
    const std::uint32_t a = left[(tip + count - 1) % count], b = left[tip],
                        c = left[(tip + 1) % count];
    const auto is_inside = [&](std::uint32_t other) {
      return points[other] != points[a] && points[other] != points[b] &&
             points[other] != points[c] && turn(a, b, other) >= 0 && turn(b, c, other) >= 0 &&
             turn(c, a, other) >= 0;
    };
    work_left -= static_cast<std::int64_t>(count);
    if (turn(a, b, c) > 0 && std::ranges::none_of(left, is_inside)) {
      model.triangles.push_back({a, b, c});
      left.erase(left.begin() + static_cast<std::ptrdiff_t>(tip));
      misses = 0;
    } else {
      ++tip;
      ++misses;
    }
    tip %= left.size();
  }
  for (std::size_t i = 2; i < left.size(); ++i)
    model.triangles.push_back({left[0], left[i - 1], left[i]});
}

}  // namespace

SkinnedMesh triangulated(const Mesh& mesh) {
  std::int64_t work_left = 50'000'000;
  SkinnedMesh model{.points = mesh.points, .wires = mesh.wires};
  model.triangles.reserve(mesh.face_ends.size());
  std::uint32_t first = 0;
  for (const std::uint32_t end : mesh.face_ends) {
    const auto face = std::span(mesh.corners).subspan(first, end - first);
    first = end;
    if (face.size() == 3) model.triangles.push_back({face[0], face[1], face[2]});
    if (face.size() > 3) clip_ears(face, model, work_left);
  }
  return model;
}

Mesh as_mesh(const SkinnedMesh& model) {
  Mesh mesh{.points = model.points, .wires = model.wires};
  for (const auto& triangle : model.triangles) {
    mesh.corners.insert(mesh.corners.end(), triangle.begin(), triangle.end());
    mesh.face_ends.push_back(static_cast<std::uint32_t>(mesh.corners.size()));
  }
  return mesh;
}

bool is_heavy(const Mesh& mesh) {
  constexpr std::size_t most_triangles = 150'000;
  return mesh.corners.size() > most_triangles + 2 * mesh.face_ends.size();
}

Mesh lightened(const SkinnedMesh& model) {
  constexpr std::size_t triangles = 24'000;
  SkinnedMesh light = weld(model);
  simplify_mesh(light, triangles);
  return as_mesh(light);
}

}  // namespace animac
