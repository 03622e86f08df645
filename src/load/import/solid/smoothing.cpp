#include "load/import/solid/smoothing.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <utility>

#include "core/base/disjoint_sets.hpp"
#include "core/base/maths.hpp"
#include "load/import/solid/topology.hpp"

namespace animac {
namespace {

using EdgeIndex = SolidMesh::Index;

constexpr float sharp_bend = 50 * pi / 180;

// Gives each corner the normal of its set, and returns those normals.
std::vector<glm::vec3> number_normals(SolidMesh& mesh, std::span<const EdgeIndex> sets) {
  std::vector<EdgeIndex> numbers(2 * mesh.corners.size(), SolidMesh::none);
  mesh.normals.clear();
  for (EdgeIndex i = 0; i < mesh.corners.size(); ++i) {
    if (numbers[sets[i]] == SolidMesh::none) {
      numbers[sets[i]] = static_cast<EdgeIndex>(mesh.normals.size());
      mesh.normals.push_back({mesh.start_of(i), 0});
    }
    mesh.corners[i].normal = numbers[sets[i]];
  }
  std::vector<glm::vec3> normals(mesh.normals.size());
  mesh.find_normals(mesh.points, normals);
  return normals;
}

// Weights the corners, and returns a set for each: those at a point that no sharp edge parts.
std::vector<EdgeIndex> smooth_sets(SolidMesh& mesh) {
  DisjointSets joined(mesh.corners.size());
  for (EdgeIndex i = 0; i < mesh.corners.size(); ++i) {
    SolidMesh::Corner& corner = mesh.corners[i];
    corner.weight = angle_between(edge_vector(mesh, i),
                                  -edge_vector(mesh, SolidMesh::next(SolidMesh::next(i))));
    if (corner.twin != SolidMesh::none && !corner.is_sharp)
      joined.unite(i, SolidMesh::next(corner.twin));
  }
  std::vector<EdgeIndex> sets(mesh.corners.size());
  for (EdgeIndex i = 0; i < sets.size(); ++i) sets[i] = joined.root(i);
  return sets;
}

// How far a corner's triangle strays from the plane that a normal stands on.
float stray_from(const SolidMesh& mesh, EdgeIndex corner, const glm::vec3& normal) {
  const glm::vec3 before = edge_vector(mesh, SolidMesh::next(SolidMesh::next(corner)));
  return std::max(std::abs(glm::dot(edge_vector(mesh, corner), normal)),
                  std::abs(glm::dot(before, normal)));
}

// From the middle of each edge to that of the cubic which its ends' normals imply (Vlachos and
// others, "Curved PN triangles", 2001).
std::vector<glm::vec3> edge_bulges(SolidMesh& mesh, float most) {
  const std::vector<glm::vec3> normals = number_normals(mesh, smooth_sets(mesh));
  const auto normal_at = [&](EdgeIndex corner) { return normals[mesh.corners[corner].normal]; };
  const auto one_side = [&](EdgeIndex edge) {
    const glm::vec3 way = edge_vector(mesh, edge);
    const glm::vec3 from = normal_at(edge), to = normal_at(SolidMesh::next(edge));
    return (glm::dot(way, to) * to - glm::dot(way, from) * from) / 8.0F;
  };
  std::vector<glm::vec3> bulges(mesh.corners.size());
  for (EdgeIndex edge = 0; edge < bulges.size(); ++edge) {
    glm::vec3 bulge = one_side(edge);
    // Sides that lie flat say the same thing twice, and sides at right angles each say half.
    if (const EdgeIndex twin = mesh.corners[edge].twin; twin != SolidMesh::none)
      bulge = (bulge + one_side(twin)) /
              (1 + std::abs(glm::dot(normal_at(edge), normal_at(SolidMesh::next(twin)))));
    bulges[edge] = bulge * (most / std::max(glm::length(bulge), most));
  }
  return bulges;
}

// Each triangle becomes one at each corner, and then one in the middle.
void subdivide_faces(SolidMesh& mesh, std::span<const glm::vec3> bulges) {
  std::vector<EdgeIndex> middles(mesh.corners.size());
  for (EdgeIndex edge = 0; edge < middles.size(); ++edge) {
    if (const EdgeIndex twin = mesh.corners[edge].twin; twin < edge) {
      middles[edge] = middles[twin];
      continue;
    }
    const EdgeIndex from = mesh.start_of(edge), to = mesh.end_of(edge);
    middles[edge] = static_cast<EdgeIndex>(mesh.points.size());
    mesh.points.push_back(glm::mix(mesh.points[from], mesh.points[to], 0.5F) + bulges[edge]);
    for (std::vector<glm::vec3>& shifts : mesh.shifts)
      shifts.push_back(glm::mix(shifts[from], shifts[to], 0.5F));
  }

  const auto first_half = [](EdgeIndex edge) { return 12 * (edge / 3) + 3 * (edge % 3); };
  const auto second_half = [&](EdgeIndex edge) { return first_half(SolidMesh::next(edge)) + 2; };
  std::vector<SolidMesh::Corner> corners(4 * mesh.corners.size());
  for (EdgeIndex edge = 0; edge < middles.size(); ++edge) {
    const SolidMesh::Corner old = mesh.corners[edge];
    const bool is_border = old.twin == SolidMesh::none;
    const auto set = [&](EdgeIndex i, EdgeIndex point, EdgeIndex twin, bool is_sharp) {
      corners[i] = {.point = point, .twin = twin, .is_sharp = is_sharp, .is_closed = old.is_closed};
    };
    set(first_half(edge), old.point, is_border ? old.twin : second_half(old.twin), old.is_sharp);
    set(second_half(edge), middles[edge], is_border ? old.twin : first_half(old.twin),
        old.is_sharp);
    const EdgeIndex inner = 12 * (edge / 3) + 9 + edge % 3;
    const EdgeIndex outer = first_half(SolidMesh::next(edge)) + 1;
    set(inner, middles[edge], outer, false);
    set(outer, middles[SolidMesh::next(edge)], inner, false);
  }
  mesh.corners = std::move(corners);
}

// A gentle edge that ends in a smooth part bounds no facet after all.
void smooth_darts(SolidMesh& mesh) {
  constexpr int most_passes = 16;
  std::vector<int> sides(mesh.points.size());  // of the sharp edges at each point
  const auto count = [&](EdgeIndex edge, int change) {
    sides[mesh.start_of(edge)] += change;
    sides[mesh.end_of(edge)] += change;
  };
  for (EdgeIndex edge = 0; edge < mesh.corners.size(); ++edge) {
    if (mesh.corners[edge].is_sharp)
      count(edge, mesh.corners[edge].twin == SolidMesh::none ? 2 : 1);
  }
  bool has_changed = true;
  for (int pass = 0; pass < most_passes && std::exchange(has_changed, false); ++pass) {
    for (EdgeIndex edge = 0; edge < mesh.corners.size(); ++edge) {
      SolidMesh::Corner& corner = mesh.corners[edge];
      if (!corner.is_sharp || corner.twin == SolidMesh::none ||
          std::min(sides[corner.point], sides[mesh.end_of(edge)]) > 2 ||
          bend_at(mesh, edge) > sharp_bend)
        continue;
      corner.is_sharp = mesh.corners[corner.twin].is_sharp = false;
      count(edge, -2);
      has_changed = true;
    }
  }
}

}  // namespace

bool is_between_facets(const SolidMesh& mesh, SolidMesh::Index edge) {
  constexpr float broad = 0.09F;  // a 16-sided drum is round, and a 12-sided one is not
  const float narrower = std::min(glm::length(area_at(mesh, edge)),
                                  glm::length(area_at(mesh, mesh.corners[edge].twin)));
  return bend_at(mesh, edge) * narrower > broad * glm::length(edge_vector(mesh, edge));
}

void mark_sharp_edges(SolidMesh& mesh) {
  for (EdgeIndex edge = 0; edge < mesh.corners.size(); ++edge) {
    const EdgeIndex twin = mesh.corners[edge].twin;
    if (twin == SolidMesh::none || twin < edge) continue;
    // A face with no width has no direction either.
    const float narrower =
        std::min(glm::length(area_at(mesh, edge)), glm::length(area_at(mesh, twin)));
    mesh.corners[edge].is_sharp = mesh.corners[twin].is_sharp =
        narrower > 1e-11F && (bend_at(mesh, edge) > sharp_bend || is_between_facets(mesh, edge));
  }
  smooth_darts(mesh);
}

void round_off(SolidMesh& mesh) {
  constexpr std::size_t most_to_divide = 2000;
  constexpr float unseen = 0.0015F;
  for (const float most_bulge : {0.006F, 0.002F}) {
    if (mesh.triangle_count() > most_to_divide) return;
    const std::vector<glm::vec3> bulges = edge_bulges(mesh, most_bulge);
    const auto is_seen = [](const glm::vec3& bulge) { return glm::length(bulge) > unseen; };
    if (10 * std::ranges::count_if(bulges, is_seen) < std::ssize(bulges)) return;
    subdivide_faces(mesh, bulges);
    mesh.error += most_bulge;
  }
}

void share_normals(SolidMesh& mesh) {
  constexpr float most_stray = 0.013F;
  constexpr float least_agreement = 0.6F;
  constexpr float slack_per_stray = 0.6F;
  std::vector<EdgeIndex> sets = smooth_sets(mesh);
  std::vector<glm::vec3> normals = number_normals(mesh, sets);

  // At the tip of a cone, say, a shared normal would lead the contour off the true outline.
  const auto count = static_cast<EdgeIndex>(mesh.corners.size());
  for (EdgeIndex i = 0; i < count; ++i) {
    const glm::vec3& normal = normals[mesh.corners[i].normal];
    const glm::vec3 own = face_normal(mesh, i);
    if (glm::length(own) > 0.5F &&
        (stray_from(mesh, i, normal) > most_stray || glm::dot(normal, own) < least_agreement))
      sets[i] = count + i;
  }
  normals = number_normals(mesh, sets);

  for (EdgeIndex i = 0; i < count; ++i) {
    const SolidMesh::Corner& corner = mesh.corners[i];
    float& slack = mesh.normals[corner.normal].slack;
    slack = std::max(
        slack, slack_per_stray * std::min(stray_from(mesh, i, normals[corner.normal]), most_stray));
    const bool is_seam =
        corner.twin == SolidMesh::none
            ? corner.is_sharp
            : i < corner.twin &&
                  (corner.normal != mesh.corners[SolidMesh::next(corner.twin)].normal ||
                   mesh.corners[corner.twin].normal != mesh.corners[SolidMesh::next(i)].normal);
    if (is_seam) mesh.seams.push_back(i);
  }
}

}  // namespace animac
