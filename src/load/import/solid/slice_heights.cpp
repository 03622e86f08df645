#include "load/import/solid/slice_heights.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <numeric>

#include "load/import/solid/topology.hpp"

namespace animac {
namespace {

// The direction of each bind's bone in the mesh. Neighbours are turned to agree, the closest first,
// so that a thigh which points down does not cancel a spine which points up.
std::vector<glm::vec3> limb_axes(const SolidMesh& mesh, std::span<const LineArt::Bind> binds) {
  const std::size_t count = binds.size();
  std::vector<glm::vec3> axes;
  for (const LineArt::Bind& bind : binds) {
    const glm::vec3 axis(bind.to_bone[0].y, bind.to_bone[1].y, bind.to_bone[2].y);
    axes.push_back(axis / (glm::length(axis) + 1e-20F));
  }
  std::vector<float> contact(count * count);
  for (SolidMesh::Index edge = 0; edge < mesh.corners.size(); ++edge) {
    const LineArt::SkinWeights& a = mesh.skin_weights[mesh.start_of(edge)];
    const LineArt::SkinWeights& b = mesh.skin_weights[mesh.end_of(edge)];
    for (std::size_t i = 0; i < 16; ++i)
      contact[a.binds[i / 4] * count + b.binds[i % 4]] += a.weights[i / 4] * b.weights[i % 4];
  }

  std::vector<float> agreement(count);
  std::vector<bool> is_set(count);
  for (std::size_t done = 0; done < count; ++done) {
    std::size_t next = count;
    for (std::size_t i = 0; i < count; ++i) {
      if (!is_set[i] && (next == count || std::abs(agreement[i]) > std::abs(agreement[next])))
        next = i;
    }
    is_set[next] = true;
    if (agreement[next] < 0) axes[next] = -axes[next];
    for (std::size_t i = 0; i < count; ++i)
      agreement[i] += contact[next * count + i] * glm::dot(axes[next], axes[i]);
  }
  return axes;
}

struct HeightStep {
  SolidMesh::Index from, to;
  double weight, rise;
};

// Least squares, by conjugate gradients on the graph's Laplacian.
std::vector<double> fit_heights(std::size_t points, std::span<const HeightStep> steps) {
  constexpr int most_rounds = 400;
  std::vector<double> heights(points), residual(points), stiffness(points, 1e-12);
  for (const HeightStep& step : steps) {
    residual[step.to] += step.weight * step.rise;
    residual[step.from] -= step.weight * step.rise;
    stiffness[step.to] += step.weight;
    stiffness[step.from] += step.weight;
  }
  std::vector<double> direction(points), pull(points);
  double last_error = 1;
  for (int round = 0; round < most_rounds; ++round) {
    double error = 0;
    for (std::size_t i = 0; i < points; ++i) error += residual[i] * residual[i] / stiffness[i];
    if (error < 1e-9) break;
    for (std::size_t i = 0; i < points; ++i)
      direction[i] = residual[i] / stiffness[i] + error / last_error * direction[i];
    std::ranges::fill(pull, 0);
    for (const HeightStep& step : steps) {
      const double force = step.weight * (direction[step.to] - direction[step.from]);
      pull[step.to] += force;
      pull[step.from] -= force;
    }
    const double curve = std::inner_product(pull.begin(), pull.end(), direction.begin(), 0.0);
    if (!(curve > 0)) break;
    for (std::size_t i = 0; i < points; ++i) {
      heights[i] += error / curve * direction[i];
      residual[i] -= error / curve * pull[i];
    }
    last_error = error;
  }
  return heights;
}

}  // namespace

std::vector<float> slice_heights(const SolidMesh& mesh, std::span<const LineArt::Bind> binds) {
  std::vector<float> heights(mesh.points.size());
  if (mesh.skin_weights.empty() || binds.empty()) {
    std::ranges::transform(mesh.points, heights.begin(), [](const glm::vec3& at) { return at.y; });
    return heights;
  }

  const std::vector<glm::vec3> axes = limb_axes(mesh, binds);
  const auto axis_at = [&](SolidMesh::Index point) {
    const LineArt::SkinWeights& skin = mesh.skin_weights[point];
    glm::vec3 sum(0);
    for (std::size_t i = 0; i < skin.binds.size(); ++i)
      sum += skin.weights[i] * axes[skin.binds[i]];
    return sum;
  };
  std::vector<HeightStep> steps;
  for (SolidMesh::Index edge = 0; edge < mesh.corners.size(); ++edge) {
    if (mesh.corners[edge].twin < edge) continue;
    const SolidMesh::Index from = mesh.start_of(edge), to = mesh.end_of(edge);
    const glm::vec3 way = edge_vector(mesh, edge);
    const glm::vec3 axis = axis_at(from) + axis_at(to);
    steps.push_back({from, to, 1 / (glm::length(way) + 1e-3),
                     glm::dot(axis, way) / std::max(glm::length(axis), 1.0F)});
  }
  std::ranges::transform(fit_heights(heights.size(), steps), heights.begin(), [](double height) {
    return std::isfinite(height) ? static_cast<float>(height) : 0;
  });
  return heights;
}

}  // namespace animac
