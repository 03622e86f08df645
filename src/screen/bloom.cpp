#include "screen/bloom.hpp"

#include <numeric>

#include "core/base/maths.hpp"

namespace animac {
namespace {

constexpr std::size_t bloom_cells = 128;  // across the screen, about

// A tight halo from the phosphor's own grain, and a wide one from the glass. From the centre out.
std::vector<float> halo_of(float cell_units) {
  constexpr float tight = 0.012F;
  constexpr float wide = 0.06F;
  std::vector<float> weights(static_cast<std::size_t>(3.5F * wide / cell_units) + 1);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const float distance = static_cast<float>(i) * cell_units;
    const auto bell = [&](float sigma) {
      return std::exp(-distance * distance / (2 * sigma * sigma)) / sigma;
    };
    weights[i] = bell(tight) + bell(wide);
  }
  const float sum = 2 * std::accumulate(weights.begin(), weights.end(), 0.0F) - weights[0];
  for (float& weight : weights) weight /= sum;
  return weights;
}

// Blurs the columns of a square and transposes it, so that two calls blur both ways.
void blur_and_transpose(std::span<const float> in, std::span<const float> weights,
                        std::span<float> row, std::span<float> out) noexcept {
  const std::size_t side = row.size();
  const auto is_lit = [](float light) { return light > 0; };
  const auto dark = static_cast<std::size_t>(std::ranges::find_if(in, is_lit) - in.begin());
  const auto dark_after =
      static_cast<std::size_t>(std::find_if(in.rbegin(), in.rend(), is_lit) - in.rbegin());
  const std::size_t first_lit = dark / side;
  const std::size_t end_lit = side - dark_after / side;
  for (std::size_t y = 0; y < side; ++y) {
    std::ranges::fill(row, 0.0F);
    const std::size_t first = std::max(y - std::min(y, weights.size() - 1), first_lit);
    const std::size_t end = std::min(y + weights.size(), end_lit);
    for (std::size_t from = first; from < end; ++from) {
      const float weight = weights[from > y ? from - y : y - from];
      for (std::size_t x = 0; x < side; ++x) row[x] += weight * in[from * side + x];
    }
    for (std::size_t x = 0; x < side; ++x) out[x * side + y] = row[x];
  }
}

}  // namespace

Bloom::Bloom(std::size_t size)
    : size_(size),
      cell_((size_ + bloom_cells - 1) / bloom_cells),
      cells_((size_ + cell_ - 1) / cell_ + 2),
      places_(size_),
      halo_(halo_of(2 * static_cast<float>(cell_) / static_cast<float>(size_))),
      grid_(cells_ * cells_),
      spare_(grid_.size()),
      wide_(cells_ * size_),
      reach_(cells_),
      row_(cells_ * cell_) {
  for (std::size_t pixel = 0; pixel < size_; ++pixel) {
    const float place = (static_cast<float>(pixel) + 0.5F) / static_cast<float>(cell_) + 0.5F;
    const auto cell = static_cast<std::size_t>(place);
    places_[pixel] = {cell, place - static_cast<float>(cell)};
  }
}

void Bloom::scatter(const GlowMap& glow, float share, float faintest) noexcept {
  std::ranges::fill(grid_, 0.0F);
  share /= static_cast<float>(cell_ * cell_);
  for (std::size_t top = 0; top < size_; top += cell_) {
    std::ranges::fill(row_, 0.0F);
    PixelRun lit;
    for (std::size_t y = top; y < std::min(top + cell_, size_); ++y) {
      const std::span<const float> light = glow.lit_part(y);
      float* sums = &row_[glow.lit[y].first];
      for (std::size_t i = 0; i < light.size(); ++i) sums[i] += light[i];
      lit.cover(glow.lit[y]);
    }
    float* cells = &grid_[(top / cell_ + 1) * cells_ + 1];
    for (std::size_t x = lit.first / cell_; x * cell_ < lit.end; ++x) {
      cells[x] = share * std::accumulate(&row_[x * cell_], &row_[(x + 1) * cell_], 0.0F);
    }
  }
  blur_and_transpose(grid_, halo_, std::span(row_).first(cells_), spare_);
  blur_and_transpose(spare_, halo_, std::span(row_).first(cells_), grid_);
  stretch(faintest);
}

void Bloom::stretch(float faintest) noexcept {
  for (std::size_t y = 0; y < cells_; ++y) {
    const float* cells = &grid_[y * cells_];
    PixelRun reach;
    for (std::size_t x = 0; x < cells_; ++x) {
      if (cells[x] <= faintest) continue;
      reach.cover({(x - std::min<std::size_t>(x, 2)) * cell_, std::min((x + 1) * cell_, size_)});
    }
    reach_[y] = reach;
    float* wide = &wide_[y * size_];
    std::fill_n(wide, size_, 0.0F);
    for (std::size_t x = reach.first; x < reach.end; ++x) {
      wide[x] = mix(cells[places_[x].cell], cells[places_[x].cell + 1], places_[x].share);
    }
  }
}

PixelRun Bloom::reach(std::size_t y) const noexcept {
  PixelRun both = reach_[places_[y].cell];
  both.cover(reach_[places_[y].cell + 1]);
  return both;
}

void Bloom::light_row(const GlowMap& glow, std::size_t y, PixelRun part, float gain,
                      std::span<float> row) const noexcept {
  const float share = places_[y].share;
  const float* above = &wide_[places_[y].cell * size_];
  const float* below = above + size_;
  for (std::size_t x = part.first; x < part.end; ++x)
    row[x] = gain * mix(above[x], below[x], share);
  const std::span<const float> direct = glow.lit_part(y);
  float* lit = &row[glow.lit[y].first];
  for (std::size_t i = 0; i < direct.size(); ++i) lit[i] += gain * direct[i];
}

}  // namespace animac
