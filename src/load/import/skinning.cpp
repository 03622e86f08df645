#include "load/import/skinning.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec4.hpp>
#include <numeric>

#include "load/import/kd_tree.hpp"

namespace animac {
namespace {

Polyline vertices_of(const Mesh& mesh) {
  Polyline points(mesh.vertices.size());
  std::ranges::transform(mesh.vertices, points.begin(), [&](const glm::dvec3& vertex) {
    if (std::isnan(vertex.x)) return glm::vec3(1e3);  // so that it is never the nearest
    return glm::vec3(glm::clamp((vertex - mesh.centre) / mesh.size, -1e3, 1e3));
  });
  return points;
}

// Calls `offer` at points `step` apart along each line, with the output line for it to append to.
void walk_lines(LineArt& art, float step, const auto& offer) {
  for (LineArt::Level& level : art.levels) {
    Polyline points;
    for (std::uint32_t next = 0; std::uint32_t& end : level.ends) {
      for (points.push_back(level.points[next]); ++next < end;
           points.push_back(level.points[next])) {
        const glm::vec3 from = level.points[next - 1], to = level.points[next];
        const int steps = static_cast<int>(std::ceil(glm::distance(from, to) / step));
        for (int i = 1; i < steps; ++i)
          offer(glm::mix(from, to, static_cast<float>(i) / static_cast<float>(steps)), to, points);
      }
      end = static_cast<std::uint32_t>(points.size());
    }
    level.points = std::move(points);
  }
}

}  // namespace

void restore_vertices(LineArt& art, const Mesh& mesh) {
  constexpr float reach = 0.003F;
  const Polyline vertices = vertices_of(mesh);
  const KdTree tree(vertices);
  walk_lines(art, reach, [&](const glm::vec3& place, const glm::vec3& end, Polyline& points) {
    const std::uint32_t found = tree.nearest(place, reach);
    if (found == KdTree::none) return;
    const glm::vec3& vertex = vertices[found];
    if (std::min(glm::distance(vertex, points.back()), glm::distance(vertex, end)) > 2 * reach)
      points.push_back(vertex);
  });
}

void subdivide_lines(LineArt& art) {
  walk_lines(art, 0.04F, [](const glm::vec3& place, const glm::vec3& /*end*/, Polyline& points) {
    points.push_back(place);
  });
}

std::vector<std::vector<std::uint32_t>> nearest_vertices(const LineArt& art, const Mesh& mesh) {
  const KdTree tree(vertices_of(mesh));
  std::vector<std::vector<std::uint32_t>> all;
  for (const LineArt::Level& level : art.levels) {
    std::ranges::transform(level.points, std::back_inserter(all.emplace_back()),
                           [&](const glm::vec3& point) { return tree.nearest(point); });
  }
  return all;
}

void add_morph_offsets(LineArt& art, const Mesh& mesh, const Mesh& other) {
  const auto under = nearest_vertices(art, mesh);
  const std::vector<glm::vec3> shifts = vertex_shifts(mesh, other);
  for (std::size_t i = 0; i < under.size(); ++i) {
    std::ranges::transform(under[i], std::back_inserter(art.levels[i].shifts.emplace_back()),
                           [&](std::uint32_t vertex) { return shifts[vertex]; });
  }
}

std::vector<glm::vec3> vertex_shifts(const Mesh& mesh, const Mesh& other) {
  std::vector<glm::vec3> shifts(mesh.vertices.size(), glm::vec3(0));
  for (std::size_t i = 0; i < shifts.size(); ++i) {
    const glm::dvec3 shift = (other.vertices[i] - mesh.vertices[i]) / mesh.size;
    if (!std::isnan(shift.x)) shifts[i] = glm::clamp(shift, -1e3, 1e3);
  }
  return shifts;
}

LineArt::SkinWeights normalize_skin_weights(std::span<const float> weights) {
  std::vector<std::size_t> order(weights.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(-weights[i], i); });
  LineArt::SkinWeights skin_weight;
  order.resize(std::min(order.size(), skin_weight.binds.size()));
  float sum = 0;
  for (const std::size_t i : order) sum += weights[i];
  for (std::size_t n = 0; n < order.size(); ++n) {
    skin_weight.binds[n] = static_cast<std::uint8_t>(order[n]);
    skin_weight.weights[n] = weights[order[n]] / sum;
  }
  return skin_weight;
}

LineArt::SkinWeights auto_skin_weights(const LineArt& art, const glm::vec3& point) {
  std::vector<float> weights(art.binds.size());
  std::ranges::transform(art.binds, weights.begin(), [&](const LineArt::Bind& bind) {
    glm::vec3 own = bind.to_bone * glm::vec4(point, 1);
    own.y -= std::clamp(own.y, 0.0F, bind.length);
    return std::min(glm::length(own), 1e9F) + 1e-6F;
  });
  const float nearest = std::ranges::min(weights);
  for (float& weight : weights) weight = std::pow(nearest / weight, 6.0F);
  return normalize_skin_weights(weights);
}

}  // namespace animac
