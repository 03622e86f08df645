#include "load/import/solid/topology.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <tuple>

namespace animac {
namespace {

using CornerIndex = SolidMesh::Index;

void pair_up(SolidMesh& mesh, CornerIndex a, CornerIndex b) {
  mesh.corners[a].twin = b;
  mesh.corners[b].twin = a;
  mesh.corners[a].is_sharp = mesh.corners[b].is_sharp = false;
}

// Where more than two faces meet, those that agree and are flattest pair up first. So each side of
// a two-sided sheet is a surface, and a fin has a border where it stands on one.
void pair_crowd(SolidMesh& mesh, std::span<const CornerIndex> edges) {
  constexpr std::size_t most_faces = 16;
  constexpr float coincident = 0.5F;  // radians
  if (edges.size() > most_faces) return;
  std::vector<std::tuple<float, CornerIndex, CornerIndex>> pairs;
  for (const CornerIndex a : edges) {
    for (const CornerIndex b : edges) {
      if (a < b && mesh.start_of(a) != mesh.start_of(b))
        pairs.emplace_back(angle_between(area_at(mesh, a), area_at(mesh, b)), a, b);
    }
  }
  std::ranges::sort(pairs);
  const auto is_free = [&](CornerIndex edge) { return mesh.corners[edge].twin == SolidMesh::none; };
  for (const auto& [bend, a, b] : pairs) {
    if (is_free(a) && is_free(b)) pair_up(mesh, a, b);
  }

  // A face that only doubles another has no border to draw.
  const auto inward = [&](CornerIndex edge) {
    return glm::cross(area_at(mesh, edge), edge_vector(mesh, edge));
  };
  for (const CornerIndex a : edges) {
    for (const CornerIndex b : edges) {
      if (is_free(a) && !is_free(b) && angle_between(inward(a), inward(b)) < coincident)
        mesh.corners[a].is_sharp = false;
    }
  }
}

void pair_edges(SolidMesh& mesh) {
  std::vector<CornerIndex> edges(mesh.corners.size());
  for (CornerIndex i = 0; i < edges.size(); ++i) edges[i] = i;
  const auto ends = [&](CornerIndex edge) {
    const CornerIndex from = mesh.start_of(edge), to = mesh.end_of(edge);
    return std::pair(std::min(from, to), std::max(from, to));
  };
  std::ranges::sort(edges, {}, [&](CornerIndex edge) { return std::pair(ends(edge), edge); });
  for (std::size_t first = 0, end = 0; first < edges.size(); first = end) {
    while (end < edges.size() && ends(edges[end]) == ends(edges[first])) ++end;
    if (end - first == 2) pair_up(mesh, edges[first], edges[first + 1]);
    if (end - first > 2) pair_crowd(mesh, std::span(edges).subspan(first, end - first));
  }
}

// Swapping the last two points reverses all three edges, and swaps the first with the last.
void flip_face(SolidMesh& mesh, CornerIndex first) {
  SolidMesh::Corner* const corner = &mesh.corners[first];
  std::swap(corner[1].point, corner[2].point);
  std::swap(corner[0].twin, corner[2].twin);
  std::swap(corner[0].is_sharp, corner[2].is_sharp);
  for (const CornerIndex i : {0U, 2U}) {
    if (corner[i].twin != SolidMesh::none) mesh.corners[corner[i].twin].twin = first + i;
  }
}

// Turns the faces that are joined to one so that they agree with it, and returns them all.
std::vector<CornerIndex> flood_shell(SolidMesh& mesh, CornerIndex seed,
                                     std::vector<bool>& is_done) {
  std::vector<CornerIndex> shell{seed};
  is_done[seed / 3] = true;
  for (std::size_t i = 0; i < shell.size(); ++i) {
    for (CornerIndex edge = shell[i]; edge < shell[i] + 3; ++edge) {
      const CornerIndex twin = mesh.corners[edge].twin;
      if (twin == SolidMesh::none) continue;
      const bool agrees = mesh.start_of(twin) == mesh.end_of(edge);
      if (!is_done[twin / 3]) {
        is_done[twin / 3] = true;
        shell.push_back(twin - twin % 3);
        if (!agrees) flip_face(mesh, shell.back());
      } else if (!agrees) {  // a Möbius strip has to be cut somewhere
        mesh.corners[edge].twin = mesh.corners[twin].twin = SolidMesh::none;
      }
    }
  }
  return shell;
}

void face_outward(SolidMesh& mesh, std::span<const CornerIndex> shell) {
  glm::vec3 centre(0);
  for (const CornerIndex first : shell) centre += mesh.points[mesh.start_of(first)];
  centre /= static_cast<float>(shell.size());
  double volume = 0;
  bool is_closed = true;
  for (const CornerIndex first : shell) {
    volume += glm::dot(area_at(mesh, first), mesh.points[mesh.start_of(first)] - centre);
    for (CornerIndex i = first; i < first + 3; ++i)
      is_closed = is_closed && mesh.corners[i].twin != SolidMesh::none;
  }
  for (const CornerIndex first : shell) {
    if (volume < 0) flip_face(mesh, first);
    for (CornerIndex i = first; i < first + 3; ++i)
      mesh.corners[i].is_closed = is_closed && std::abs(volume) > 1e-9;
  }
}

}  // namespace

SolidMesh link_faces(const SkinnedMesh& model) {
  SolidMesh mesh{.points = model.points,
                 .skin_weights = model.skin_weights,
                 .shifts = model.shifts,
                 .wires = model.wires};
  for (const auto& triangle : model.triangles) {
    for (const CornerIndex point : triangle)
      mesh.corners.push_back({.point = point, .is_sharp = true});
  }
  pair_edges(mesh);
  std::vector<bool> is_done(mesh.triangle_count());
  for (CornerIndex first = 0; first < mesh.corners.size(); first += 3) {
    if (!is_done[first / 3]) face_outward(mesh, flood_shell(mesh, first, is_done));
  }
  return mesh;
}

glm::vec3 edge_vector(const SolidMesh& mesh, SolidMesh::Index edge) {
  return mesh.points[mesh.end_of(edge)] - mesh.points[mesh.start_of(edge)];
}

glm::vec3 area_at(const SolidMesh& mesh, SolidMesh::Index corner) {
  return glm::cross(edge_vector(mesh, corner), edge_vector(mesh, SolidMesh::next(corner)));
}

glm::vec3 face_normal(const SolidMesh& mesh, SolidMesh::Index corner) {
  const glm::vec3 area = area_at(mesh, corner);
  return area / (glm::length(area) + 1e-20F);
}

float angle_between(const glm::vec3& a, const glm::vec3& b) {
  const glm::dvec3 from = a, to = b;
  return static_cast<float>(std::atan2(glm::length(glm::cross(from, to)), glm::dot(from, to)));
}

float bend_at(const SolidMesh& mesh, SolidMesh::Index edge) {
  return angle_between(area_at(mesh, edge), area_at(mesh, mesh.corners[edge].twin));
}

}  // namespace animac
