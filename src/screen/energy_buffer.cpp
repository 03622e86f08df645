#include "screen/energy_buffer.hpp"

#include <array>
#include <bit>
#include <utility>

#include "core/base/maths.hpp"

namespace animac {
namespace {

constexpr float deposits_per_px = 1.5F;  // fewer would bead the line

// Narrows the stretch [enter, leave] of a line to where one coordinate is within ±1.
void clip(float from, float to, float& enter, float& leave) noexcept {
  if (std::abs(from) <= 1 && std::abs(to) <= 1) return;
  if (from == to) {
    leave = 0;
    return;
  }
  const float low = (-1 - from) / (to - from);
  const float high = (1 - from) / (to - from);
  enter = std::max(enter, std::min(low, high));
  leave = std::min(leave, std::max(low, high));
}

// Clips a step to the screen, and returns the fraction that is left.
float keep_on_screen(BeamPoint& from, BeamPoint& to) noexcept {
  float enter = 0;
  float leave = 1;
  clip(from.x, to.x, enter, leave);
  clip(from.y, to.y, enter, leave);
  if (!(enter < leave)) return 0;
  const auto at = [start = from, end = to](float share) {  // clamped against rounding
    return BeamPoint{std::clamp(mix(start.x, end.x, share), -1.0F, 1.0F),
                     std::clamp(mix(start.y, end.y, share), -1.0F, 1.0F)};
  };
  from = at(enter);
  to = at(leave);
  return leave - enter;
}

bool is_on_screen(const BeamPoint& spot) noexcept {
  return std::abs(spot.x) <= 1 && std::abs(spot.y) <= 1;
}

}  // namespace

EnergyBuffer::EnergyBuffer(std::size_t size, std::size_t margin)
    : stride_(size + 2 * margin),
      tiles_(stride_ / tile + 2),
      half_px_(static_cast<float>(size) / 2),
      centre_px_(half_px_ + static_cast<float>(margin) - 0.5F),
      energy_(stride_ * stride_),
      touched_(tiles_ * tiles_) {}

// Every step gets as many deposits as the longest needs. Loops of one length can be vector code,
// and cost less than guessing where each step's own would end.
void EnergyBuffer::trace(BeamPoint from, std::span<const BeamPoint> path, float first_weight,
                         float last_weight) noexcept {
  using Floats = std::array<float, most_spots>;
  Floats x, y, dx, dy, energy;
  std::size_t steps = 0;
  float longest = 0;
  const float slope = (last_weight - first_weight) / static_cast<float>(path.size());
  float weight = first_weight - slope / 2;
  for (const BeamPoint& spot : path) {
    BeamPoint a = std::exchange(from, spot);
    BeamPoint b = spot;
    weight += slope;
    float light = (a.light + b.light) / 2 * weight;
    if (light > 0 && !(is_on_screen(a) && is_on_screen(b))) light *= keep_on_screen(a, b);
    if (!(light > 0)) continue;
    x[steps] = a.x;
    y[steps] = a.y;
    dx[steps] = b.x - a.x;
    dy[steps] = b.y - a.y;
    longest = std::max(longest, std::max(std::abs(b.x - a.x), std::abs(b.y - a.y)));
    energy[steps++] = light;
  }

  const int count = 1 + static_cast<int>(deposits_per_px * half_px_ * longest);
  const float each = 1 / static_cast<float>(count);
  const auto stride = static_cast<std::int32_t>(stride_);
  const auto tiles = static_cast<std::int32_t>(tiles_);
  constexpr int tile_shift = std::countr_zero(tile);
  std::array<std::int32_t, most_spots> pixel_at, tile_at;
  std::array<Floats, 4> corners;
  for (int k = 0; k < count; ++k) {
    const float share = (static_cast<float>(k) + 0.5F) * each;
    for (std::size_t i = 0; i < steps; ++i) {
      const float across = centre_px_ + half_px_ * (x[i] + dx[i] * share);
      const float down = centre_px_ - half_px_ * (y[i] + dy[i] * share);
      const auto column = static_cast<std::int32_t>(across);
      const auto row = static_cast<std::int32_t>(down);
      const float right = across - static_cast<float>(column);
      const float lower = each * energy[i] * (down - static_cast<float>(row));
      const float upper = each * energy[i] - lower;
      pixel_at[i] = row * stride + column;
      tile_at[i] = (row >> tile_shift) * tiles + (column >> tile_shift);
      corners[0][i] = upper - upper * right;
      corners[1][i] = upper * right;
      corners[2][i] = lower - lower * right;
      corners[3][i] = lower * right;
    }
    for (std::size_t i = 0; i < steps; ++i) {
      float* pixel = energy_.data() + pixel_at[i];
      pixel[0] += corners[0][i];
      pixel[stride] += corners[2][i];
      pixel[1] += corners[1][i];
      pixel[stride + 1] += corners[3][i];
      touched_[static_cast<std::size_t>(tile_at[i])] = 1;
    }
  }
}

// A deposit reaches one pixel to the right of its tile, and one below.
PixelRun EnergyBuffer::lit_in(std::size_t band) const noexcept {
  const std::uint16_t* own = &touched_[band * tiles_];
  const std::uint16_t* above = band > 0 ? own - tiles_ : own;
  std::size_t first = 0;
  std::size_t end = tiles_;
  while (first < end && (own[first] | above[first]) == 0) ++first;
  while (first < end && (own[end - 1] | above[end - 1]) == 0) --end;
  return first < end ? PixelRun{first * tile, std::min(end * tile + 1, stride_)} : PixelRun{};
}

void EnergyBuffer::clear() noexcept {
  std::ranges::fill(energy_, 0.0F);
  std::ranges::fill(touched_, 0);
}

void EnergyBuffer::fade(float share) noexcept {
  // From the bottom up, since what is lit in a band depends on the band above.
  for (std::size_t band = tiles_; band-- > 0;) {
    const PixelRun lit = lit_in(band);
    const std::size_t end_y = std::min((band + 1) * tile, stride_);
    for (std::size_t left = lit.first; left < lit.end; left += tile) {
      const std::size_t width = std::min(tile, stride_ - left);
      std::uint32_t any = 0;
      for (std::size_t y = band * tile; y < end_y; ++y) {
        float* energy = &energy_[y * stride_ + left];
        for (std::size_t x = 0; x < width; ++x) {
          // What has long been invisible is dropped before it becomes a slow denormal number.
          const float left_over = energy[x] * share;
          energy[x] = left_over > 1e-7F ? left_over : 0;
          any |= std::bit_cast<std::uint32_t>(energy[x]);
        }
      }
      touched_[band * tiles_ + left / tile] = any != 0 ? 1 : 0;
    }
  }
}

void EnergyBuffer::copy(const EnergyBuffer& other, float scale) noexcept {
  for (std::size_t band = 0; band < tiles_; ++band) {
    PixelRun part = lit_in(band);
    part.cover(other.lit_in(band));
    for (std::size_t y = band * tile; y < std::min((band + 1) * tile, stride_); ++y) {
      const float* theirs = other.row(y);
      float* own = &energy_[y * stride_];
      for (std::size_t x = part.first; x < part.end; ++x) own[x] = theirs[x] * scale;
    }
  }
  std::ranges::copy(other.touched_, touched_.begin());
}

}  // namespace animac
