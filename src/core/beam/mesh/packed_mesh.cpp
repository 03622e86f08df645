#include "core/beam/mesh/packed_mesh.hpp"

#include <algorithm>
#include <glm/common.hpp>

namespace animac {
namespace {

// A triangle, while it is being given a pack.
struct Unpacked {
  SolidMesh::Index first_corner;
  glm::vec3 centre;
};

// Halves the run across its longest side, again and again, so that each pack is compact.
void sort_into_packs(std::span<Unpacked> run) {
  if (run.size() <= pack_size) return;
  glm::vec3 low = run[0].centre, high = low;
  for (const Unpacked& triangle : run) {
    low = glm::min(low, triangle.centre);
    high = glm::max(high, triangle.centre);
  }
  const glm::vec3 size = high - low;
  const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
  const std::size_t half = packs_for(run.size()) / 2 * pack_size;
  std::ranges::nth_element(run, run.subspan(half).begin(), {}, [axis](const Unpacked& triangle) {
    return std::pair(triangle.centre[axis], triangle.first_corner);
  });
  sort_into_packs(run.first(half));
  sort_into_packs(run.subspan(half));
}

// By the bind that moves them most, since limbs that touch at rest may part.
std::vector<std::vector<Unpacked>> triangles_by_limb(const SolidMesh& mesh) {
  std::vector<std::vector<Unpacked>> limbs(mesh.skin_weights.empty() ? 1 : LineArt::max_binds);
  for (SolidMesh::Index first = 0; first < mesh.corners.size(); first += 3) {
    const auto point = [&](SolidMesh::Index i) { return mesh.points[mesh.start_of(first + i)]; };
    const std::size_t limb =
        mesh.skin_weights.empty() ? 0 : mesh.skin_weights[mesh.start_of(first)].binds[0];
    limbs[limb].push_back({first, (point(0) + point(1) + point(2)) / 3.0F});
  }
  return limbs;
}

// Returns where each triangle went.
std::vector<std::int32_t> pack_triangles(const SolidMesh& mesh,
                                         std::vector<PackedMesh::Triangles>& packs) {
  std::vector<std::int32_t> places(mesh.triangle_count());
  for (std::vector<Unpacked>& limb : triangles_by_limb(mesh)) {
    sort_into_packs(limb);
    for (std::size_t i = 0; i < limb.size(); ++i) {
      const std::size_t lane = i % pack_size;
      const SolidMesh::Index first = limb[i].first_corner;
      if (lane == 0) packs.emplace_back();
      for (SolidMesh::Index corner = 0; corner < 3; ++corner)
        packs.back().points[corner][lane] =
            static_cast<std::int32_t>(mesh.start_of(first + corner));
      packs.back().closed[lane] = mesh.corners[first].is_closed ? 1 : 0;
      places[first / 3] = static_cast<std::int32_t>((packs.size() - 1) * pack_size + lane);
    }
  }
  return places;
}

PackedMesh::Sums<PackedMesh::BindTerm> pack_skin(const SolidMesh& mesh) {
  constexpr LineArt::SkinWeights rigid{{}, {1}};
  PackedMesh::Sums<PackedMesh::BindTerm> skin;
  for (std::size_t first = 0; first < mesh.points.size(); first += pack_size) {
    for (std::size_t lane = 0; lane < pack_size; ++lane) {
      const std::size_t point = std::min(first + lane, mesh.points.size() - 1);
      const auto [binds, weights] = mesh.skin_weights.empty() ? rigid : mesh.skin_weights[point];
      for (std::size_t i = 0; i < binds.size(); ++i) {
        if (weights[i] == 0) continue;
        std::size_t term = skin.starts.back();
        while (term < skin.terms.size() && skin.terms[term].bind != binds[i]) ++term;
        if (term == skin.terms.size()) skin.terms.push_back({{}, binds[i]});
        skin.terms[term].weights[lane] += weights[i];
      }
    }
    skin.starts.push_back(skin.terms.size());
  }
  return skin;
}

PackedMesh::Sums<PackedMesh::FaceTerm> pack_normals(const SolidMesh& mesh,
                                                    std::span<const std::int32_t> places) {
  std::vector<std::size_t> counts(mesh.normals.size());
  for (const SolidMesh::Corner& corner : mesh.corners) ++counts[corner.normal];
  PackedMesh::Sums<PackedMesh::FaceTerm> normals;
  for (std::size_t first = 0; first < counts.size(); first += pack_size) {
    const auto pack = std::span(counts).subspan(first, std::min(pack_size, counts.size() - first));
    normals.starts.push_back(normals.starts.back() + std::ranges::max(pack));
  }
  normals.terms.resize(normals.starts.back());
  for (std::size_t i = 0; i < mesh.corners.size(); ++i) {
    const SolidMesh::Index normal = mesh.corners[i].normal;
    PackedMesh::FaceTerm& term =
        normals.terms[normals.starts[normal / pack_size] + --counts[normal]];
    term.triangles[normal % pack_size] = places[i / 3];
    term.weights[normal % pack_size] = mesh.corners[i].weight;
  }
  return normals;
}

SolidMesh::Index contour_key(const SolidMesh& mesh, SolidMesh::Index edge) {
  const std::vector<SolidMesh::Corner>& corners = mesh.corners;
  const SolidMesh::Index twin = corners[edge].twin;
  const bool is_smooth = twin != SolidMesh::none &&
                         corners[edge].normal == corners[SolidMesh::next(twin)].normal &&
                         corners[twin].normal == corners[SolidMesh::next(edge)].normal;
  return is_smooth ? std::min(edge, twin) : edge;
}

}  // namespace

PackedMesh::PackedMesh(const SolidMesh& mesh)
    : skin(pack_skin(mesh)), normal_points(packs_for(mesh.normals.size())) {
  normals = pack_normals(mesh, pack_triangles(mesh, triangles));
  for (std::size_t i = 0; i < mesh.normals.size(); ++i)
    normal_points[i / pack_size][i % pack_size] = static_cast<std::int32_t>(mesh.normals[i].point);
  for (std::size_t first = 0; first < mesh.corners.size(); first += 3) {
    const SolidMesh::Corner &a = mesh.corners[first], &b = mesh.corners[first + 1],
                            &c = mesh.corners[first + 2];
    faces.push_back({{a.normal, b.normal, c.normal}, a.is_closed});
    const auto [low, high] =
        std::minmax({mesh.heights[a.point], mesh.heights[b.point], mesh.heights[c.point]});
    height_ranges.emplace_back(low, high);
  }
  for (Index edge = 0; edge < mesh.corners.size(); ++edge)
    contour_keys.push_back(contour_key(mesh, edge));
  for (std::size_t i = 0; i < mesh.points.size(); ++i)
    limbs.push_back(limb_of(mesh.skin_weights, i));
}

// Each limb may end with a pack that is not full.
std::size_t PackedMesh::max_triangle_packs(const SolidMesh& mesh) noexcept {
  const std::size_t limbs = mesh.skin_weights.empty() ? 1 : LineArt::max_binds;
  return std::min(mesh.triangle_count() / pack_size + limbs, mesh.triangle_count());
}

}  // namespace animac
