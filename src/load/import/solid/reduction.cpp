#include "load/import/solid/reduction.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <bit>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>
#include <utility>

namespace animac {
namespace {

constexpr std::uint32_t no_point = ~std::uint32_t{0};
constexpr float weld_reach = 2e-5F;

bool move_alike(const SkinnedMesh& model, std::uint32_t a, std::uint32_t b) {
  constexpr float rounding = 0.01F;  // some files hold a weight in a byte
  if (!model.skin_weights.empty()) {
    const auto weight_of = [&](std::uint32_t point, std::uint8_t bind) {
      const LineArt::SkinWeights& skin = model.skin_weights[point];
      float sum = 0;
      for (std::size_t i = 0; i < skin.binds.size(); ++i)
        sum += skin.binds[i] == bind ? skin.weights[i] : 0;
      return sum;
    };
    for (const std::uint8_t bind : model.skin_weights[a].binds) {
      if (std::abs(weight_of(a, bind) - weight_of(b, bind)) > rounding) return false;
    }
  }
  return std::ranges::all_of(model.shifts, [&](const std::vector<glm::vec3>& shifts) {
    return glm::distance(shifts[a], shifts[b]) < 10 * weld_reach;
  });
}

// For each point, the first that it merges with, found through a spatial hash.
std::vector<std::uint32_t> first_twins(const SkinnedMesh& model) {
  constexpr float cell = 16 * weld_reach;
  constexpr int most_tries = 32;  // bounds the time for a heap of points in one place
  const std::size_t count = model.points.size();
  std::vector<std::uint32_t> buckets(std::bit_ceil(2 * count + 1), no_point), next(count);
  const auto cell_of = [](const glm::vec3& point) {
    return glm::ivec3(glm::floor(point / cell + 0.5F));
  };
  const auto bucket = [&](const glm::ivec3& at) -> std::uint32_t& {
    const glm::uvec3 mixed = glm::uvec3(at) * glm::uvec3(73856093, 19349663, 83492791);
    return buckets[(mixed.x ^ mixed.y ^ mixed.z) & (buckets.size() - 1)];
  };
  const auto twin_in = [&](const glm::ivec3& at, std::uint32_t point) {
    int tries = 0;
    for (std::uint32_t i = bucket(at); i != no_point && tries++ < most_tries; i = next[i]) {
      if (glm::distance(model.points[i], model.points[point]) <= weld_reach &&
          move_alike(model, i, point))
        return i;
    }
    return no_point;
  };

  std::vector<std::uint32_t> twins(count, no_point);
  for (std::uint32_t i = 0; i < count; ++i) {
    const glm::vec3& point = model.points[i];
    if (!glm::all(glm::lessThan(glm::abs(point), glm::vec3(1e3F)))) continue;
    const glm::ivec3 low = cell_of(point - weld_reach), high = cell_of(point + weld_reach);
    for (int x = low.x; x <= high.x; ++x) {
      for (int y = low.y; y <= high.y; ++y) {
        for (int z = low.z; z <= high.z; ++z) twins[i] = std::min(twins[i], twin_in({x, y, z}, i));
      }
    }
    if (twins[i] != no_point) continue;
    twins[i] = i;
    next[i] = std::exchange(bucket(cell_of(point)), i);
  }
  return twins;
}

template <std::size_t Size>
void drop_repeats(std::vector<std::array<std::uint32_t, Size>>& items) {
  std::vector<std::pair<std::array<std::uint32_t, Size>, std::uint32_t>> keys;
  keys.reserve(items.size());
  for (std::uint32_t i = 0; i < items.size(); ++i)
    std::ranges::sort(keys.emplace_back(items[i], i).first);
  std::ranges::sort(keys);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto& key = keys[i].first;
    if (key.back() == no_point || std::ranges::adjacent_find(key) != key.end() ||
        (i > 0 && key == keys[i - 1].first))
      items[keys[i].second][0] = no_point;
  }
  std::erase_if(items, [](const auto& item) { return item[0] == no_point; });
}

LineArt::SkinWeights greatest_first(const LineArt::SkinWeights& skin) {
  std::array<std::size_t, 4> order{0, 1, 2, 3};
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(-skin.weights[i], i); });
  LineArt::SkinWeights sorted;
  for (std::size_t i = 0; i < order.size(); ++i) {
    sorted.binds[i] = skin.binds[order[i]];
    sorted.weights[i] = skin.weights[order[i]];
  }
  return sorted;
}

// These triangles and wires, with just the model's points that they use.
SkinnedMesh with_used_points(const SkinnedMesh& model, SkinnedMesh used) {
  drop_repeats(used.triangles);
  drop_repeats(used.wires);
  used.shifts.resize(model.shifts.size());
  std::vector<std::uint32_t> numbers(model.points.size(), no_point);
  const auto renumber = [&](std::uint32_t& point) {
    if (numbers[point] == no_point) {
      numbers[point] = static_cast<std::uint32_t>(used.points.size());
      used.points.push_back(model.points[point]);
      if (!model.skin_weights.empty())
        used.skin_weights.push_back(greatest_first(model.skin_weights[point]));
      for (std::size_t i = 0; i < model.shifts.size(); ++i)
        used.shifts[i].push_back(model.shifts[i][point]);
    }
    point = numbers[point];
  };
  for (auto& triangle : used.triangles) std::ranges::for_each(triangle, renumber);
  for (auto& wire : used.wires) std::ranges::for_each(wire, renumber);
  return used;
}

// The simplifier sees only shape, and would take the elbow out of a straight arm. So it is shown
// the model with each bind pushed its own way, and each blend partly on.
std::vector<glm::vec3> in_trial_pose(const SkinnedMesh& model) {
  std::vector<glm::vec3> points = model.points;
  for (std::size_t i = 0; i < model.skin_weights.size(); ++i) {
    const LineArt::SkinWeights& skin = model.skin_weights[i];
    for (std::size_t n = 0; n < skin.binds.size(); ++n) {
      const glm::vec3 way =
          glm::fract(static_cast<float>(skin.binds[n]) * glm::vec3(0.8192F, 0.671F, 0.5497F));
      points[i] += 0.06F * skin.weights[n] * (way - 0.5F);
    }
  }
  for (const std::vector<glm::vec3>& shifts : model.shifts) {
    const float weight = 0.5F / std::sqrt(static_cast<float>(model.shifts.size()));
    for (std::size_t i = 0; i < points.size(); ++i) points[i] += weight * shifts[i];
  }
  return points;
}

}  // namespace

SkinnedMesh weld(const SkinnedMesh& model) {
  const std::vector<std::uint32_t> twins = first_twins(model);
  SkinnedMesh merged{.triangles = model.triangles, .wires = model.wires};
  const auto merge = [&](std::uint32_t& point) {
    point = point < twins.size() ? twins[point] : no_point;
  };
  for (auto& triangle : merged.triangles) std::ranges::for_each(triangle, merge);
  for (auto& wire : merged.wires) std::ranges::for_each(wire, merge);
  return with_used_points(model, std::move(merged));
}

float simplify_mesh(SkinnedMesh& model, std::size_t triangles) {
  constexpr float most_error = 0.02F;
  if (model.triangles.size() <= triangles) return 0;
  const std::vector<glm::vec3> points = in_trial_pose(model);
  std::vector<unsigned> indices;
  indices.reserve(3 * model.triangles.size());
  for (const auto& triangle : model.triangles)
    indices.insert(indices.end(), triangle.begin(), triangle.end());

  float error = 0;
  indices.resize(meshopt_simplify(indices.data(), indices.data(), indices.size(), &points[0].x,
                                  points.size(), sizeof points[0], 3 * triangles, most_error, 0,
                                  &error));
  // Thousands of loose parts cannot be simplified one by one, so they are merged.
  if (indices.size() > 4 * triangles) {
    const std::vector<unsigned> loose = indices;
    indices.resize(meshopt_simplifySloppy(indices.data(), loose.data(), loose.size(), &points[0].x,
                                          points.size(), sizeof points[0], 3 * triangles, 1.0F,
                                          &error));
  }
  SkinnedMesh simple{.wires = model.wires};
  for (std::size_t i = 0; i < indices.size(); i += 3)
    simple.triangles.push_back({indices[i], indices[i + 1], indices[i + 2]});
  model = with_used_points(model, std::move(simple));
  return error;
}

}  // namespace animac
