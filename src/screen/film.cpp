#include "screen/film.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <numeric>

#include "base/maths.hpp"

namespace animac {
namespace {

// Light is counted here in typical lit lines.
constexpr float bloom_share = 0.17F;
constexpr std::size_t bloom_cells = 128;  // across the screen, about

// The palette is indexed by the top bits of a float, which is to say by its logarithm.
constexpr float faintest = 1.0F / 4096;
constexpr float hottest = 64;
constexpr unsigned shade_shift = 17;  // leaves 64 shades to each doubling
constexpr std::uint32_t first_shade = std::bit_cast<std::uint32_t>(faintest) >> shade_shift;
constexpr std::uint32_t last_shade = std::bit_cast<std::uint32_t>(hottest) >> shade_shift;

using Colour = std::array<std::uint8_t, 4>;  // padded, so that it copies as one word
using Palette = std::array<Colour, last_shade - first_shade + 1>;

std::uint8_t srgb(float linear) noexcept {
  const float coded =
      linear < 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
  return static_cast<std::uint8_t>(std::lround(255 * saturate(coded)));
}

// Each primary saturates on its own, green first, so hot spots go pale.
const Palette& palette() noexcept {
  static const Palette colours = [] {
    constexpr std::array<float, 3> phosphor{0.15F, 1.2F, 0.32F};
    Palette made{};
    for (std::uint32_t shade = 1; shade < made.size(); ++shade) {
      const auto light = std::bit_cast<float>((first_shade + shade) << shade_shift);
      const float toe = light * (light + 0.03F) / (light + 0.15F);  // keeps the gaps dark
      for (std::size_t i = 0; i < 3; ++i) made[shade][i] = srgb(-std::expm1(-phosphor[i] * toe));
    }
    return made;
  }();
  return colours;
}

// Within 0.06, and never infinite.
float rough_log2(float x) noexcept {
  return static_cast<float>(std::bit_cast<std::int32_t>(x)) * 0x1p-23F - 126.94F;
}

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

// Blurs the columns of a square and turns them into rows, so that twice over it blurs both ways.
void blur_and_turn(std::span<const float> in, std::span<const float> weights, std::span<float> row,
                   std::span<float> out) noexcept {
  const std::size_t side = row.size();
  for (std::size_t y = 0; y < side; ++y) {
    std::ranges::fill(row, 0.0F);
    const std::size_t end = std::min(y + weights.size(), side);
    for (std::size_t from = y - std::min(y, weights.size() - 1); from < end; ++from) {
      const float weight = weights[from > y ? from - y : y - from];
      for (std::size_t x = 0; x < side; ++x) row[x] += weight * in[from * side + x];
    }
    for (std::size_t x = 0; x < side; ++x) out[x * side + y] = row[x];
  }
}

}  // namespace

Film::Film(int size)
    : size_(static_cast<std::size_t>(std::max(size, 1))),
      cell_((size_ + bloom_cells - 1) / bloom_cells),
      cells_((size_ + cell_ - 1) / cell_ + 2),
      halo_(halo_of(2 * static_cast<float>(cell_) / static_cast<float>(size_))),
      bloom_(cells_ * cells_),
      spare_(bloom_.size()),
      row_(cells_ * cell_) {}

// The lit area is taken from the entropy of the light, which neither a few hot spots nor a faint
// haze can sway.
float Film::exposure(std::span<const float> glow) const noexcept {
  constexpr std::size_t lanes = 16;  // separate sums, which the compiler may keep in vectors
  std::array<float, lanes> lights{};
  std::array<float, lanes> logs{};
  const auto add = [&](std::size_t lane, float light) {
    lights[lane] += light;
    logs[lane] += light * rough_log2(light);
  };
  std::size_t i = 0;
  for (; i + lanes <= glow.size(); i += lanes) {
    for (std::size_t lane = 0; lane < lanes; ++lane) add(lane, glow[i + lane]);
  }
  for (; i < glow.size(); ++i) add(0, glow[i]);

  const float light = std::accumulate(lights.begin(), lights.end(), 0.0F);
  if (!(light > 1e-12F)) return 0;
  const float lit_px = light * std::exp2(-std::accumulate(logs.begin(), logs.end(), 0.0F) / light);

  // A sparse picture is left a little hotter, as the eye expects.
  constexpr float dense_share = 0.08F;  // of the screen, lit by a skinned figure
  const float sparseness = dense_share * static_cast<float>(glow.size()) / lit_px;
  return lit_px * std::pow(std::max(sparseness, 1.0F), 0.35F);
}

std::span<const float> Film::brightness(std::span<const float> glow) {
  brightness_.resize(glow.size());
  const float gain = exposure(glow);
  for (std::size_t i = 0; i < glow.size(); ++i) {
    const float light = glow[i] * gain;
    brightness_[i] = light / (light + 0.35F);
  }
  return brightness_;
}

// Leaves in `bloom_` the light that has strayed to each cell, for one of its pixels.
void Film::scatter(std::span<const float> glow) noexcept {
  std::ranges::fill(bloom_, 0.0F);
  const float share = bloom_share / static_cast<float>(cell_ * cell_);
  for (std::size_t top = 0; top < size_; top += cell_) {
    std::ranges::fill(row_, 0.0F);
    for (std::size_t y = top; y < std::min(top + cell_, size_); ++y) {
      for (std::size_t x = 0; x < size_; ++x) row_[x] += glow[y * size_ + x];
    }
    float* cell = &bloom_[(top / cell_ + 1) * cells_ + 1];
    for (std::size_t left = 0; left < size_; left += cell_) {
      *cell++ = share * std::accumulate(&row_[left], &row_[left + cell_], 0.0F);
    }
  }
  blur_and_turn(bloom_, halo_, std::span(row_).first(cells_), spare_);
  blur_and_turn(spare_, halo_, std::span(row_).first(cells_), bloom_);
}

const Picture& Film::picture(std::span<const float> glow) {
  const std::size_t size = size_;
  picture_.width = picture_.height = static_cast<int>(size);
  picture_.rgb.resize(3 * size * size);
  const float gain = exposure(glow);
  scatter(glow);

  // The cell whose centre comes before a pixel, and how far the pixel is toward the next.
  const auto locate = [this](std::size_t pixel) {
    const float place = (static_cast<float>(pixel) + 0.5F) / static_cast<float>(cell_) + 0.5F;
    const auto cell = static_cast<std::size_t>(place);
    return std::pair(cell, place - static_cast<float>(cell));
  };
  wide_bloom_.resize(cells_ * size);
  for (std::size_t x = 0; x < size; ++x) {
    const auto [cell, share] = locate(x);
    for (std::size_t y = 0; y < cells_; ++y) {
      wide_bloom_[y * size + x] =
          mix(bloom_[y * cells_ + cell], bloom_[y * cells_ + cell + 1], share);
    }
  }

  const Palette& colours = palette();
  float* light = row_.data();
  for (std::size_t y = 0; y < size; ++y) {
    const auto [cell, share] = locate(y);
    const float* above = &wide_bloom_[cell * size];
    const float* direct = &glow[y * size];
    for (std::size_t x = 0; x < size; ++x) {
      const float sum = gain * (direct[x] + mix(above[x], above[x + size], share));
      const float seen = sum > faintest ? sum : faintest;
      light[x] = seen < hottest ? seen : hottest;
    }
    const auto colour = [&](std::size_t x) {
      return colours[(std::bit_cast<std::uint32_t>(light[x]) >> shade_shift) - first_shade].data();
    };
    std::uint8_t* rgb = &picture_.rgb[3 * y * size];
    for (std::size_t x = 0; x + 1 < size; ++x) std::memcpy(rgb + 3 * x, colour(x), 4);
    std::memcpy(rgb + 3 * (size - 1), colour(size - 1), 3);
  }
  return picture_;
}

}  // namespace animac
