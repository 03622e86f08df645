// The light of one drawing is matched to the other's by optimal transport on a coarse grid: see
// Solomon and others, "Convolutional Wasserstein distances", 2015. Then lines that have come near
// are drawn onto each other.

#include "core/beam/morpher.hpp"

#include <array>
#include <functional>
#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/vec2.hpp>

#include "core/base/hot.hpp"
#include "core/base/maths.hpp"
#include "core/base/paced_yield.hpp"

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

// Four rows at a time, so that no sum waits for the one before.
ANIMAC_HOT LightGrid matrix_product(const LightGrid& left, const LightGrid& right) noexcept {
  constexpr int rows = 4;
  LightGrid out;
  for (int row = 0; row < light_cells; row += rows) {
    for (int column = 0; column < light_cells; ++column) {
      std::array<float, rows> sums{};
#pragma GCC unroll 24
      for (int k = 0; k < light_cells; ++k) {
#pragma GCC unroll 4
        for (int i = 0; i < rows; ++i) sums[i] += left[row + i][k] * right[k][column];
      }
      for (int i = 0; i < rows; ++i) out[row + i][column] = sums[i];
    }
  }
  return out;
}

// A Gaussian, on a floor that keeps every ratio of two results within a float's range.
class GridBlur {
 public:
  GridBlur(float width_cells, Yield yield) noexcept : yield_(yield) {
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
    yield_();
    return matrix_product(matrix_product(weights_, light), weights_);
  }

  // From each cell to the mean of the light round it. Where that is as little as `faint`, the
  // shift dies away.
  ShiftGrid toward(const LightGrid& light, float faint = 0) const noexcept {
    yield_();
    const LightGrid across = matrix_product(weights_, light);
    return for_cells([faint](float x, float minus_y,
                             float all) { return glm::vec2(x, -minus_y) / (all + faint); },
                     matrix_product(matrix_product(moments_, light), weights_),
                     matrix_product(across, moments_), matrix_product(across, weights_));
  }

 private:
  Yield yield_;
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
  static GridPlace around(const DrawnPath& path, Yield yield) noexcept {
    constexpr float deviations = 5.2F;  // from side to side
    constexpr float least_variance = 1e-3F;
    glm::vec2 sum(0), squares(0);
    float total = 0;
    each_sample(path.count, yield, [&](std::size_t i) {
      const glm::vec2 place = place_of_sample(*path.samples, i);
      const float light = light_of_sample(*path.samples, i);
      sum += light * place;
      squares += light * place * place;
      total += light;
    });
    const glm::vec2 centre = sum / total;
    const glm::vec2 cell =
        glm::sqrt(squares / total - centre * centre + least_variance) * (deviations / light_cells);
    return {centre - cell * ((light_cells - 1) / 2.0F), cell};
  }

  glm::vec2 in_cells(glm::vec2 place) const noexcept { return (place - corner) / cell; }
};

// The nine cells round each of a run of samples, weighted by a quadratic B-spline, so that no line
// gets a kink. They are found first, for the whole run, in a loop that can be vectorised.
class Footprints {
 public:
  static constexpr std::size_t most = 256;

  Footprints(const DrawnPath& path, const GridPlace grid, std::size_t first,
             std::size_t end) noexcept {
    for (std::size_t i = 0; i < end - first; ++i) {
      const glm::vec2 cells = grid.in_cells(place_of_sample(*path.samples, first + i));
      across_.set(i, cells.x);
      up_.set(i, cells.y);
    }
  }

  void spread(std::size_t i, float light, LightGrid& cells) const noexcept {
    const glm::vec3 up = light * up_.weights_of(i), across = across_.weights_of(i);
    const auto add = [&](int x, float weight) {
      float* const column = &cells[across_.first[i] + x][up_.first[i]];
      column[0] += weight * up.x;
      column[1] += weight * up.y;
      column[2] += weight * up.z;
    };
    add(0, across.x);
    add(1, across.y);
    add(2, across.z);
  }

  glm::vec2 read(std::size_t i, const ShiftGrid& cells) const noexcept {
    const glm::vec3 up = up_.weights_of(i), across = across_.weights_of(i);
    const auto sum = [&](int x) {
      const glm::vec2* const column = &cells[across_.first[i] + x][up_.first[i]];
      return up.x * column[0] + up.y * column[1] + up.z * column[2];
    };
    return across.x * sum(0) + across.y * sum(1) + across.z * sum(2);
  }

 private:
  struct Axis {
    void set(std::size_t i, float cells) noexcept {
      const float inside = std::min(std::max(cells - 0.5F, 0.0F), light_cells - 2.001F);
      first[i] = static_cast<int>(inside);
      const float past = inside - static_cast<float>(first[i]);
      weights[0][i] = 0.5F * (1 - past) * (1 - past);
      weights[1][i] = 0.5F + past * (1 - past);
      weights[2][i] = 0.5F * past * past;
    }
    glm::vec3 weights_of(std::size_t i) const noexcept {
      return {weights[0][i], weights[1][i], weights[2][i]};
    }

    std::array<int, most> first;
    std::array<std::array<float, most>, 3> weights;
  };

  Axis across_, up_;
};

// It adds up to 1, and no cell is quite dark.
ANIMAC_HOT LightGrid gathered_light(const DrawnPath& path, const GridPlace& grid,
                                    Yield yield) noexcept {
  constexpr float least_light = 1e-7F;
  LightGrid cells{};
  float total = 0;
  in_runs(path.count, Footprints::most, yield, [&](std::size_t first, std::size_t end) {
    const Footprints footprints(path, grid, first, end);
    for (std::size_t i = first; i < end; ++i) {
      const float light = light_of_sample(*path.samples, i);
      total += light;
      footprints.spread(i - first, light, cells);
    }
  });
  return for_cells([total](float light) { return light / total + least_light; }, cells);
}

// Takes each sample `share` of the way from its place in one grid to its shifted place in another.
ANIMAC_HOT void shift_samples(const DrawnPath& path, const GridPlace from, const ShiftGrid& shifts,
                              const GridPlace to, float share, Yield yield) noexcept {
  in_runs(path.count, Footprints::most, yield, [&](std::size_t first, std::size_t end) {
    const Footprints footprints(path, from, first, end);
    std::array<glm::vec2, Footprints::most> sums;
    for (std::size_t i = 0; i < end - first; ++i) sums[i] = footprints.read(i, shifts);
    for (std::size_t i = first; i < end; ++i) {
      const glm::vec2 place = place_of_sample(*path.samples, i);
      const glm::vec2 shifted = from.in_cells(place) + sums[i - first];
      const glm::vec2 moved = animac::mix(place, to.corner + to.cell * shifted, share);
      path.samples->x[i] = safe_sample(moved.x);
      path.samples->y[i] = safe_sample(moved.y);
    }
  });
}

// Sinkhorn's iteration. Each drawing has a grid of its own, so only their shapes have to be
// matched.
void transport_light(const DrawnPath& from, const GridPlace& from_grid, const DrawnPath& to,
                     const GridPlace& to_grid, float share, Yield yield) noexcept {
  constexpr int rounds = 10;
  constexpr int own_rounds = 2;
  const GridBlur blur(1.4F, yield);
  const LightGrid from_light = gathered_light(from, from_grid, yield);
  const LightGrid to_light = gathered_light(to, to_grid, yield);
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
  shift_samples(from, from_grid, shifts(from_light, to_scale), to_grid, share, yield);
  shift_samples(to, to_grid, shifts(to_light, from_scale), from_grid, 1 - share, yield);
}

// For two lines side by side, the shifts toward each differ by just the gap between them.
void close_gaps(const DrawnPath& from, const DrawnPath& to, const GridPlace& grid, float share,
                Yield yield) noexcept {
  constexpr float faint_light = 2.5e-4F;
  constexpr float width_cells = 0.9F;
  constexpr float gain = 1 + 0.25F / (width_cells * width_cells);  // for the spline's own blur
  const GridBlur blur(width_cells, yield);
  const ShiftGrid gaps =
      for_cells([](glm::vec2 there, glm::vec2 here) { return gain * (there - here); },
                blur.toward(gathered_light(to, grid, yield), faint_light),
                blur.toward(gathered_light(from, grid, yield), faint_light));
  shift_samples(from, grid, gaps, grid, share, yield);
  shift_samples(to, grid, gaps, grid, share - 1, yield);
}

}  // namespace

ANIMAC_HOT void bend_together(const DrawnPath& from, const DrawnPath& to, float share,
                              Yield yield) noexcept {
  if (from.count == 0 || to.count == 0) return;
  const GridPlace first = GridPlace::around(from, yield);
  const GridPlace second = GridPlace::around(to, yield);
  transport_light(from, first, to, second, share, yield);
  close_gaps(from, to,
             {animac::mix(first.corner, second.corner, share),
              animac::mix(first.cell, second.cell, share)},
             share, yield);
}

}  // namespace animac
