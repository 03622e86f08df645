#include "load/import/mesh.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <iterator>
#include <numeric>
#include <span>

#include "core/base/maths.hpp"
#include "load/import/join_lines.hpp"
#include "load/import/kd_tree.hpp"

namespace animac {
namespace {

using Corners = std::span<const std::uint32_t>;

template <class Visit>
void for_each_face(const Mesh& mesh, Visit visit) {
  std::uint32_t first = 0;
  for (const std::uint32_t end : mesh.face_ends) {
    visit(Corners(mesh.corners).subspan(first, end - first));
    first = end;
  }
}

// Along the face's normal.
glm::vec3 area_of(const Mesh& mesh, Corners face) {
  const glm::vec3& origin = mesh.points[face[0]];
  glm::vec3 sum{0};
  for (std::size_t i = 2; i < face.size(); ++i) {
    sum += glm::cross(mesh.points[face[i - 1]] - origin, mesh.points[face[i]] - origin);
  }
  return sum / 2.0F;
}

// Zero for a face with no area.
glm::vec3 normal_of(const Mesh& mesh, Corners face) {
  const glm::vec3 area = area_of(mesh, face);
  return glm::length(area) > 1e-12F ? glm::normalize(area) : glm::vec3(0);
}

struct MeshEdge {
  std::uint32_t from, to;
  float length;
  float bend;  // the angle between its faces, in radians
  bool free;   // it is a wire or a border, or more than two faces meet at it
};

std::vector<MeshEdge> distinct_edges(const Mesh& mesh) {
  struct Side {
    std::uint64_t ends;
    glm::vec3 inward;  // across the edge and into its face, or zero for a wire
  };
  std::vector<Side> sides;
  sides.reserve(mesh.corners.size() + mesh.wires.size());
  const auto add = [&](std::uint32_t a, std::uint32_t b, const glm::vec3& normal) {
    const glm::vec3 along = mesh.points[b] - mesh.points[a];
    if (glm::length(along) == 0) return;
    sides.push_back({std::uint64_t{std::min(a, b)} << 32U | std::max(a, b),
                     glm::cross(normal, glm::normalize(along))});
  };
  for_each_face(mesh, [&](Corners face) {
    const glm::vec3 normal = normal_of(mesh, face);
    for (std::size_t i = 0; i < face.size(); ++i) add(face[i], face[(i + 1) % face.size()], normal);
  });
  for (const auto& [a, b] : mesh.wires) add(a, b, glm::vec3(0));
  std::ranges::sort(sides, {}, &Side::ends);

  std::vector<MeshEdge> edges;
  for (std::size_t first = 0, last = 0; first < sides.size(); first = last) {
    while (last < sides.size() && sides[last].ends == sides[first].ends) ++last;
    const auto from = static_cast<std::uint32_t>(sides[first].ends >> 32U);
    const auto to = static_cast<std::uint32_t>(sides[first].ends);
    const glm::vec3& one = sides[first].inward;
    const glm::vec3& other = sides[last - 1].inward;
    edges.push_back({from, to, glm::distance(mesh.points[from], mesh.points[to]),
                     std::atan2(glm::length(glm::cross(one, other)), -glm::dot(one, other)),
                     last - first != 2 || one == glm::vec3(0) || other == glm::vec3(0)});
  }
  return edges;
}

Polylines longest_first(const Mesh& mesh, std::vector<MeshEdge> edges) {
  std::ranges::sort(edges, std::greater(), &MeshEdge::length);
  Polylines lines;
  lines.reserve(edges.size());
  for (const MeshEdge& edge : edges)
    lines.push_back({mesh.points[edge.from], mesh.points[edge.to]});
  return lines;
}

}  // namespace

Polylines edges_of(const Mesh& mesh) { return longest_first(mesh, distinct_edges(mesh)); }

Polylines creases_of(const Mesh& mesh, float least_bend) {
  std::vector<MeshEdge> edges = distinct_edges(mesh);
  std::erase_if(edges, [&](const MeshEdge& edge) { return !edge.free && edge.bend < least_bend; });
  return longest_first(mesh, std::move(edges));
}

bool is_rounded(const Mesh& mesh) {
  constexpr float sharp = pi / 5;
  constexpr double least_area = 1;  // a ball has 3.1, and a standing man about 0.6
  double area = 0;
  for_each_face(mesh, [&](Corners face) { area += glm::length(area_of(mesh, face)); });
  double gentle_bending = 0;
  double sharp_bending = 0;
  for (const MeshEdge& edge : distinct_edges(mesh)) {
    const float bend = edge.free ? sharp : edge.bend;
    (bend < sharp ? gentle_bending : sharp_bending) += edge.length * bend;
  }
  return area > least_area && gentle_bending > sharp_bending;
}

Polylines contours_of(const Mesh& mesh, float spacing) {
  constexpr float aside = 1e-4F;  // many meshes have edges in their middle planes
  Polylines contours;
  for (int axis = 0; axis < 3; ++axis) {
    const auto height = [&](const glm::vec3& point) { return (point[axis] - aside) / spacing; };
    Polylines cuts;
    const auto cut = [&](std::array<glm::vec3, 3> corners) {
      std::ranges::sort(corners, {}, height);
      const auto& [low, middle, high] = corners;
      for (auto plane = static_cast<int>(std::ceil(height(low)));
           static_cast<float>(plane) < height(high); ++plane) {
        const auto level = static_cast<float>(plane);
        const auto between = [&](const glm::vec3& from, const glm::vec3& to) {
          return glm::mix(from, to, (level - height(from)) / (height(to) - height(from)));
        };
        cuts.push_back({between(low, high),
                        level < height(middle) ? between(low, middle) : between(middle, high)});
      }
    };
    for_each_face(mesh, [&](Corners face) {
      for (std::size_t i = 2; i < face.size(); ++i)
        cut({mesh.points[face[0]], mesh.points[face[i - 1]], mesh.points[face[i]]});
    });
    std::ranges::move(join_lines(cuts, aside / 100), std::back_inserter(contours));
  }
  return contours;
}

Mesh merge_close_points(const Mesh& mesh, float reach) {
  std::vector<std::uint32_t> order(mesh.points.size());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::sort(order, std::greater(),
                    [&](auto i) { return glm::dot(mesh.points[i], mesh.points[i]); });
  Polyline places(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) places[i] = mesh.points[order[i]];
  const std::vector<std::uint32_t> centres = cluster_points(places, reach);
  std::vector<std::uint32_t> centre_of(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) centre_of[order[i]] = centres[i];

  Mesh merged;
  std::vector<std::uint32_t> numbers(order.size(), KdTree::none);
  const auto renumbered = [&](std::uint32_t point) {
    std::uint32_t& number = numbers[centre_of[point]];
    if (number == KdTree::none) {
      number = static_cast<std::uint32_t>(merged.points.size());
      merged.points.push_back(places[centre_of[point]]);
    }
    return number;
  };

  using Wire = std::array<std::uint32_t, 2>;
  const auto wire = [](std::uint32_t a, std::uint32_t b) {
    return Wire{std::min(a, b), std::max(a, b)};
  };
  std::vector<Wire> collapsed;
  std::vector<Wire> bounding;
  std::vector<std::uint32_t> left;
  for_each_face(mesh, [&](Corners face) {
    left.clear();
    for (const std::uint32_t corner : face) {
      if (const auto point = renumbered(corner); left.empty() || left.back() != point)
        left.push_back(point);
    }
    if (left.size() > 1 && left.back() == left.front()) left.pop_back();
    if (left.size() == 2) collapsed.push_back(wire(left[0], left[1]));
    if (left.size() < 3) return;
    for (std::size_t i = 0; i < left.size(); ++i)
      bounding.push_back(wire(left[i], left[(i + 1) % left.size()]));
    merged.corners.insert(merged.corners.end(), left.begin(), left.end());
    merged.face_ends.push_back(static_cast<std::uint32_t>(merged.corners.size()));
  });

  // A face that has shrunk to a line is a wire, unless it has only become its neighbours' edge.
  std::ranges::sort(bounding);
  for (const Wire& line : collapsed) {
    if (!std::ranges::binary_search(bounding, line)) merged.wires.push_back(line);
  }
  for (const auto& [a, b] : mesh.wires) {
    if (centre_of[a] != centre_of[b]) merged.wires.push_back(wire(renumbered(a), renumbered(b)));
  }
  std::ranges::sort(merged.wires);
  merged.wires.erase(std::unique(merged.wires.begin(), merged.wires.end()), merged.wires.end());
  return merged;
}

}  // namespace animac
