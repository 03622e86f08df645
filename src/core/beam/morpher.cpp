// The light of one drawing is matched to the other's by optimal transport on a coarse grid: see
// Solomon and others, "Convolutional Wasserstein distances", 2015. Then lines that have come near
// are drawn onto each other.

#include "core/beam/morpher.hpp"

#include <array>
#include <functional>
#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/vec2.hpp>

#include "core/base/maths.hpp"
#include "core/beam/hot.hpp"

namespace animac {
namespace {

constexpr int light_cells = 24;  // each way

template <class T>
using CellGrid = std::array<std::array<T, light_cells>, light_cells>;  // by X, and then Y
using LightGrid = CellGrid<float>;
using ShiftGrid = CellGrid<glm::vec2>;  // in cells

template <class Function, class... Grids>
auto for_cells(Function function, const Grids&... grids) noexcept {
  CellGrid<decltype(function(grids[0][0]...))> out;
  for (int x = 0; x < light_cells; ++x) {
    for (int y = 0; y < light_cells; ++y) out[x][y] = function(grids[x][y]...);
  }
  return out;
}

LightGrid matrix_product(const LightGrid& left, const LightGrid& right) noexcept {
  LightGrid out;
  for (int row = 0; row < light_cells; ++row) {
    std::array<float, light_cells> sum{};
    for (int k = 0; k < light_cells; ++k) {
#pragma GCC unroll 24
      for (int column = 0; column < light_cells; ++column)
        sum[column] += left[row][k] * right[k][column];
    }
    out[row] = sum;
  }
  return out;
}

// A Gaussian, on a floor that keeps every ratio of two results within a float's range.
class GridBlur {
 public:
  explicit GridBlur(float width_cells) noexcept {
    constexpr float least_weight = 1e-6F;
    std::array<float, light_cells> weights{};
    for (int apart = 0; apart < light_cells; ++apart) {
      const float widths = std::min(static_cast<float>(apart) / width_cells, 8.0F);
      weights[apart] = std::exp(-widths * widths / 2) + least_weight;
    }
    for (int i = 0; i < light_cells; ++i) {
      for (int j = 0; j < light_cells; ++j) {
        weights_[i][j] = weights[std::abs(j - i)];
        moments_[i][j] = weights_[i][j] * static_cast<float>(j - i);
      }
    }
  }

  LightGrid of(const LightGrid& light) const noexcept {
    return matrix_product(matrix_product(weights_, light), weights_);
  }

  // From each cell to the mean of the light round it. Where that is as little as `faint`, the
  // shift dies away.
  ShiftGrid toward(const LightGrid& light, float faint = 0) const noexcept {
    const LightGrid across = matrix_product(weights_, light);
    return for_cells([faint](float x, float minus_y,
                             float all) { return glm::vec2(x, -minus_y) / (all + faint); },
                     matrix_product(matrix_product(moments_, light), weights_),
                     matrix_product(across, moments_), matrix_product(across, weights_));
  }

 private:
  LightGrid weights_, moments_;
};

// Even a dark path has a place.
float light_of_sample(const Samples& samples, std::size_t i) noexcept {
  return saturate(samples.z[i]) + 0.01F;
}

glm::vec2 place_of_sample(const Samples& samples, std::size_t i) noexcept {
  return {safe_sample(samples.x[i]), safe_sample(samples.y[i])};
}

// Where a grid lies on the screen.
struct GridPlace {
  glm::vec2 corner, cell;

  // Centred on a drawing's light, and as wide and as high as that is spread.
  static GridPlace around(const DrawnPath& path) noexcept {
    constexpr float deviations = 5.2F;  // from side to side
    constexpr float least_variance = 1e-3F;
    glm::vec2 sum(0), squares(0);
    float total = 0;
    for (std::size_t i = 0; i < path.count; ++i) {
      const glm::vec2 place = place_of_sample(*path.samples, i);
      const float light = light_of_sample(*path.samples, i);
      sum += light * place;
      squares += light * place * place;
      total += light;
    }
    const glm::vec2 centre = sum / total;
    const glm::vec2 cell =
        glm::sqrt(squares / total - centre * centre + least_variance) * (deviations / light_cells);
    return {centre - cell * ((light_cells - 1) / 2.0F), cell};
  }

  glm::vec2 in_cells(glm::vec2 place) const noexcept { return (place - corner) / cell; }
};

// The nine cells round a point, weighted by a quadratic B-spline, so that no line gets a kink.
template <class Visit>
void for_cells_near(glm::vec2 cells, Visit visit) noexcept {
  const glm::vec2 inside = glm::clamp(cells - 0.5F, 0.0F, light_cells - 2.001F);
  const glm::ivec2 first(inside);
  const glm::vec2 past = inside - glm::vec2(first);
  const std::array<glm::vec2, 3> weights{0.5F * (1.0F - past) * (1.0F - past),
                                         0.5F + past * (1.0F - past), 0.5F * past * past};
#pragma GCC unroll 3
  for (int x = 0; x < 3; ++x) {
#pragma GCC unroll 3
    for (int y = 0; y < 3; ++y) visit(first.x + x, first.y + y, weights[x].x * weights[y].y);
  }
}

// It adds up to 1, and no cell is quite dark.
LightGrid gathered_light(const DrawnPath& path, const GridPlace& grid) noexcept {
  constexpr float least_light = 1e-7F;
  LightGrid cells{};
  float total = 0;
  for (std::size_t i = 0; i < path.count; ++i) {
    const float light = light_of_sample(*path.samples, i);
    total += light;
    for_cells_near(grid.in_cells(place_of_sample(*path.samples, i)),
                   [&](int x, int y, float weight) { cells[x][y] += weight * light; });
  }
  return for_cells([total](float light) { return light / total + least_light; }, cells);
}

// Takes each sample `share` of the way from its place in one grid to its shifted place in another.
void shift_samples(const DrawnPath& path, const GridPlace& from, const ShiftGrid& shifts,
                   const GridPlace& to, float share) noexcept {
  for (std::size_t i = 0; i < path.count; ++i) {
    const glm::vec2 place = place_of_sample(*path.samples, i);
    const glm::vec2 cells = from.in_cells(place);
    glm::vec2 shifted = cells;
    for_cells_near(cells, [&](int x, int y, float weight) { shifted += weight * shifts[x][y]; });
    const glm::vec2 moved = animac::mix(place, to.corner + to.cell * shifted, share);
    path.samples->x[i] = safe_sample(moved.x);
    path.samples->y[i] = safe_sample(moved.y);
  }
}

// Sinkhorn's iteration. Each drawing has a grid of its own, so only their shapes have to be
// matched.
void transport_light(const DrawnPath& from, const GridPlace& from_grid, const DrawnPath& to,
                     const GridPlace& to_grid, float share) noexcept {
  constexpr int rounds = 10;
  constexpr int own_rounds = 2;
  const GridBlur blur(1.4F);
  const LightGrid from_light = gathered_light(from, from_grid);
  const LightGrid to_light = gathered_light(to, to_grid);
  LightGrid from_scale = from_light, to_scale = to_light;
  for (int round = 0; round < rounds; ++round) {
    from_scale = for_cells(std::divides(), from_light, blur.of(to_scale));
    to_scale = for_cells(std::divides(), to_light, blur.of(from_scale));
  }

  // The blur would shrink a drawing even if it were matched to itself, so that much is taken off.
  const auto shifts = [&](const LightGrid& light, const LightGrid& other_scale) {
    LightGrid own = light;
    for (int round = 0; round < own_rounds; ++round) {
      own = for_cells(
          [](float was, float all, float near_by) { return std::sqrt(was / near_by * all); }, own,
          light, blur.of(own));
    }
    return for_cells(std::minus(), blur.toward(other_scale), blur.toward(own));
  };
  shift_samples(from, from_grid, shifts(from_light, to_scale), to_grid, share);
  shift_samples(to, to_grid, shifts(to_light, from_scale), from_grid, 1 - share);
}

// For two lines side by side, the shifts toward each differ by just the gap between them.
void close_gaps(const DrawnPath& from, const DrawnPath& to, const GridPlace& grid,
                float share) noexcept {
  constexpr float faint_light = 2.5e-4F;
  constexpr float width_cells = 0.9F;
  constexpr float gain = 1 + 0.25F / (width_cells * width_cells);  // for the spline's own blur
  const GridBlur blur(width_cells);
  const ShiftGrid gaps =
      for_cells([](glm::vec2 there, glm::vec2 here) { return gain * (there - here); },
                blur.toward(gathered_light(to, grid), faint_light),
                blur.toward(gathered_light(from, grid), faint_light));
  shift_samples(from, grid, gaps, grid, share);
  shift_samples(to, grid, gaps, grid, share - 1);
}

}  // namespace

ANIMAC_HOT void bend_together(const DrawnPath& from, const DrawnPath& to, float share) noexcept {
  if (from.count == 0 || to.count == 0) return;
  const GridPlace first = GridPlace::around(from);
  const GridPlace second = GridPlace::around(to);
  transport_light(from, first, to, second, share);
  close_gaps(from, to,
             {animac::mix(first.corner, second.corner, share),
              animac::mix(first.cell, second.cell, share)},
             share);
}

}  // namespace animac
