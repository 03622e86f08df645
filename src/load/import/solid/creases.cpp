#include "load/import/solid/creases.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <optional>

#include "core/base/maths.hpp"
#include "load/import/polyline.hpp"
#include "load/import/solid/smoothing.hpp"
#include "load/import/solid/topology.hpp"

namespace animac {
namespace {

using FaceIndex = SolidMesh::Index;  // its first corner

// Ends 2n and 2n + 1 make a segment. Those that have the same key meet.
struct CreaseEnd {
  std::uint64_t key;
  SolidMesh::EdgePoint place;
  float strength;
};

// Joins segments wherever just two meet.
void chain_creases(const SolidMesh& mesh, const std::vector<CreaseEnd>& ends, bool is_fold,
                   std::vector<CreaseLine>& lines) {
  constexpr float shortest = 0.03F;
  constexpr float weakest = 0.66F;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> order;
  order.reserve(ends.size());
  for (std::uint32_t i = 0; i < ends.size(); ++i) order.emplace_back(ends[i].key, i);
  std::ranges::sort(order);
  std::vector<std::uint32_t> onward(ends.size(), SolidMesh::none);
  for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
    while (end < order.size() && order[end].first == order[first].first) ++end;
    if (end - first != 2) continue;
    onward[order[first].second] = order[first + 1].second;
    onward[order[first + 1].second] = order[first].second;
  }

  std::vector<bool> is_used(ends.size() / 2);
  for (const bool takes_loops : {false, true}) {
    for (std::uint32_t start = 0; start < ends.size(); ++start) {
      if (is_used[start / 2] || (onward[start] != SolidMesh::none && !takes_loops)) continue;
      CreaseLine line{.points = {ends[start].place}, .is_fold = is_fold};
      for (auto end = start; end != SolidMesh::none && !is_used[end / 2]; end = onward[end ^ 1U]) {
        is_used[end / 2] = true;
        line.points.push_back(ends[end ^ 1U].place);
        const float length =
            glm::distance(place_of(mesh, ends[end].place), place_of(mesh, line.points.back()));
        line.length += length;
        line.strength += length * ends[end].strength;
      }
      if (line.length < shortest || line.strength < weakest * line.length) continue;
      line.strength /= line.length;
      lines.push_back(std::move(line));
    }
  }
}

std::vector<CreaseEnd> fold_segments(const SolidMesh& mesh) {
  constexpr float gentle = 50 * pi / 180;  // a sharp edge with less bend is between facets
  std::vector<CreaseEnd> ends;
  for (const SolidMesh::Index edge : mesh.seams) {
    const SolidMesh::Corner& corner = mesh.corners[edge];
    if (corner.twin == SolidMesh::none || !corner.is_sharp) continue;
    const float bend = bend_at(mesh, edge);
    const bool is_facet = is_between_facets(mesh, edge) || bend < 0.8F * gentle;
    const float strength = std::max(saturate(bend / (pi / 2)), is_facet ? 0.7F : 0);
    ends.push_back({mesh.start_of(edge), {edge, 0}, strength});
    ends.push_back({mesh.end_of(edge), {edge, 1}, strength});
  }
  return ends;
}

// Where along an edge it passes through a face.
std::optional<float> piercing(const SolidMesh& mesh, SolidMesh::Index edge, FaceIndex face) {
  const glm::vec3 normal = area_at(mesh, face);
  const glm::vec3& origin = mesh.points[mesh.start_of(face)];
  const float from = glm::dot(mesh.points[mesh.start_of(edge)] - origin, normal);
  const float to = glm::dot(mesh.points[mesh.end_of(edge)] - origin, normal);
  if ((from > 0) == (to > 0)) return std::nullopt;
  const float share = from / (from - to);
  const glm::vec3 point = place_of(mesh, {edge, share});
  for (SolidMesh::Index side = face; side < face + 3; ++side) {
    const glm::vec3 way = point - mesh.points[mesh.start_of(side)];
    if (glm::dot(glm::cross(edge_vector(mesh, side), way), normal) < 0) return std::nullopt;
  }
  return share;
}

void add_intersection(const SolidMesh& mesh, FaceIndex a, FaceIndex b,
                      std::vector<CreaseEnd>& ends) {
  constexpr float least_angle = 0.4F;
  for (SolidMesh::Index i = 0; i < 9; ++i) {
    if (mesh.start_of(a + i / 3) == mesh.start_of(b + i % 3)) return;
  }
  if (!mesh.skin_weights.empty() &&
      mesh.skin_weights[mesh.start_of(a)].binds[0] != mesh.skin_weights[mesh.start_of(b)].binds[0])
    return;
  const std::size_t first = ends.size();
  for (const auto& [own, other] : {std::pair(a, b), std::pair(b, a)}) {
    for (SolidMesh::Index edge = own; edge < own + 3; ++edge) {
      if (const std::optional<float> share = piercing(mesh, edge, other)) {
        const std::uint64_t key = std::min(edge, mesh.corners[edge].twin);
        ends.push_back({key << 32U | other, {edge, *share}, 0.8F});
      }
    }
  }
  if (ends.size() == first) return;
  const float angle = angle_between(area_at(mesh, a), area_at(mesh, b));
  if (ends.size() != first + 2 || std::min(angle, pi - angle) < least_angle) ends.resize(first);
}

// Sweeps along X for faces whose bounds overlap.
std::vector<CreaseEnd> intersection_segments(const SolidMesh& mesh) {
  constexpr std::size_t most_pairs = 2'000'000;
  constexpr std::size_t most_ends = 20'000;
  std::vector<std::pair<Bounds, FaceIndex>> faces(mesh.triangle_count());
  for (SolidMesh::Index i = 0; i < mesh.corners.size(); ++i) {
    faces[i / 3].first.add(mesh.points[mesh.start_of(i)]);
    faces[i / 3].second = i - i % 3;
  }
  std::ranges::sort(faces, {},
                    [](const auto& face) { return std::pair(face.first.low.x, face.second); });
  std::vector<CreaseEnd> ends;
  std::size_t pairs = 0;
  for (std::size_t i = 0; i < faces.size() && pairs < most_pairs && ends.size() < most_ends; ++i) {
    const Bounds& box = faces[i].first;
    for (std::size_t j = i + 1; j < faces.size() && faces[j].first.low.x <= box.high.x; ++j) {
      const glm::vec3 gap = glm::max(faces[j].first.low - box.high, box.low - faces[j].first.high);
      if (std::max(gap.y, gap.z) > 0) continue;
      ++pairs;
      add_intersection(mesh, faces[i].second, faces[j].second, ends);
    }
  }
  return ends;
}

}  // namespace

glm::vec3 place_of(const SolidMesh& mesh, SolidMesh::EdgePoint point) {
  return mesh.points[mesh.start_of(point.edge)] + point.share * edge_vector(mesh, point.edge);
}

std::vector<CreaseLine> find_creases(const SolidMesh& mesh) {
  std::vector<CreaseLine> lines;
  chain_creases(mesh, fold_segments(mesh), true, lines);
  chain_creases(mesh, intersection_segments(mesh), false, lines);
  return lines;
}

}  // namespace animac
