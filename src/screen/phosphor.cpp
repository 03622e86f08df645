#include "screen/phosphor.hpp"

#include <bit>
#include <utility>

#include "base/maths.hpp"

namespace animac {
namespace {

// From the centre out. Sharing each deposit among four pixels has already spread it by a variance
// of 1/6, which on a small screen is all the width that the spot needs.
std::vector<float> half_gaussian(float sigma_px) {
  const float variance = sigma_px * sigma_px - 1.0F / 6;
  if (variance <= 0) return {1};
  if (variance < 0.4F) return {1 - variance, variance / 2};  // too narrow to sample
  std::vector<float> weights(static_cast<std::size_t>(3.5F * std::sqrt(variance)) + 1);
  float sum = -1;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    weights[i] = std::exp(-static_cast<float>(i * i) / (2 * variance));
    sum += 2 * weights[i];
  }
  for (float& weight : weights) weight /= sum;
  return weights;
}

// Spreads `count` values over neighbours that lie `stride` apart.
void blur(const float* in, std::size_t stride, std::span<const float> weights, float scale,
          float* out, std::size_t count) noexcept {
  const float centre = weights[0] * scale;
  for (std::size_t i = 0; i < count; ++i) out[i] = centre * in[i];
  for (std::size_t k = 1; k < weights.size(); ++k) {
    const float weight = weights[k] * scale;
    const float* before = in - k * stride;
    const float* after = in + k * stride;
    for (std::size_t i = 0; i < count; ++i) out[i] += weight * (before[i] + after[i]);
  }
}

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

}  // namespace

Phosphor::Phosphor(int size, double afterglow_s)
    : size_(static_cast<std::size_t>(std::max(size, 1))),
      afterglow_s_(afterglow_s),
      spot_(half_gaussian(spot_sigma * static_cast<float>(size_) / 2)),
      margin_(spot_.size() + 1),
      stride_(size_ + 2 * margin_),
      half_px_(static_cast<float>(size_) / 2),
      centre_px_(half_px_ + static_cast<float>(margin_) - 0.5F),
      energy_(stride_ * stride_),
      tiles_(stride_ / tile + 2),
      touched_(tiles_ * tiles_),
      row_(stride_),
      glow_(size_ * size_),
      lit_(size_) {}

void Phosphor::clear() noexcept {
  std::ranges::fill(energy_, 0.0F);
  std::ranges::fill(touched_, 0);
  weight_ = 1;
  total_weight_ = 0;
}

void Phosphor::excite(std::span<const Spot> path, double step_s) noexcept {
  const double growth = afterglow_s_ > 0 ? std::exp(std::min(step_s / afterglow_s_, 10.0)) : 1;
  for (const Spot& spot : path) {
    const Spot from = last_.value_or(spot);
    const float light = (from.light + spot.light) / 2;
    if (light > 0)
      stroke(from, spot, light * static_cast<float>(weight_), energy_.data(), touched_.data());
    last_ = spot;
    total_weight_ += weight_;
    weight_ *= growth;
    if (weight_ > 1e4) rescale();
  }
}

// A deposit reaches one pixel to the right of its tile, and one below.
PixelRun Phosphor::touched_in(std::span<const std::uint8_t> tiles,
                              std::size_t band) const noexcept {
  PixelRun touched;
  for (std::size_t x = 0; x < tiles_; ++x) {
    if (tiles[band * tiles_ + x] != 0 || (band > 0 && tiles[(band - 1) * tiles_ + x] != 0)) {
      touched.cover({x * tile, std::min((x + 1) * tile + 1, stride_)});
    }
  }
  return touched;
}

void Phosphor::rescale() noexcept {
  const auto scale = static_cast<float>(1 / weight_);
  // From the bottom up, since a band's stretch depends on the band above.
  for (std::size_t band = tiles_; band-- > 0;) {
    const PixelRun touched = touched_in(touched_, band);
    const std::size_t end_y = std::min((band + 1) * tile, stride_);
    for (std::size_t left = touched.first; left < touched.end; left += tile) {
      const std::size_t width = std::min(tile, stride_ - left);
      std::uint32_t any = 0;
      for (std::size_t y = band * tile; y < end_y; ++y) {
        float* energy = &energy_[y * stride_ + left];
        for (std::size_t x = 0; x < width; ++x) {
          // What has long been invisible is dropped before it becomes a slow denormal number.
          const float left_over = energy[x] * scale;
          energy[x] = left_over > 1e-7F ? left_over : 0;
          any |= std::bit_cast<std::uint32_t>(energy[x]);
        }
      }
      touched_[band * tiles_ + left / tile] = any != 0 ? 1 : 0;
    }
  }
  total_weight_ /= weight_;
  weight_ = 1;
}

void Phosphor::stroke(Spot from, Spot to, float energy, float* pixels,
                      std::uint8_t* tiles) const noexcept {
  float enter = 0;
  float leave = 1;
  const float reach = std::max(std::max(std::abs(from.x), std::abs(from.y)),
                               std::max(std::abs(to.x), std::abs(to.y)));
  if (!(reach <= 1)) {
    clip(from.x, to.x, enter, leave);
    clip(from.y, to.y, enter, leave);
    if (!(enter < leave)) return;
    const auto on_screen = [from, to](float share) {  // against rounding
      return Spot{std::clamp(mix(from.x, to.x, share), -1.0F, 1.0F),
                  std::clamp(mix(from.y, to.y, share), -1.0F, 1.0F)};
    };
    from = on_screen(enter);
    to = on_screen(leave);
    energy *= leave - enter;
  }

  const float x0 = centre_px_ + half_px_ * from.x;
  const float y0 = centre_px_ - half_px_ * from.y;
  const float dx = half_px_ * (to.x - from.x);
  const float dy = half_px_ * (from.y - to.y);

  constexpr float deposits_per_px = 1.5F;  // fewer would bead the line
  const int count = 1 + static_cast<int>(deposits_per_px * std::max(std::abs(dx), std::abs(dy)));
  const float step = 1 / static_cast<float>(count);
  const std::size_t stride = stride_;
  const std::size_t tiles_across = tiles_;
  const float each = energy * step;
  for (int i = 0; i < count; ++i) {
    const float share = (static_cast<float>(i) + 0.5F) * step;
    const float x = x0 + dx * share;
    const float y = y0 + dy * share;
    const int column = static_cast<int>(x);
    const int row = static_cast<int>(y);
    const float right = x - static_cast<float>(column);
    const float lower = each * (y - static_cast<float>(row));
    const float upper = each - lower;
    tiles[static_cast<std::size_t>(row) / tile * tiles_across +
          static_cast<std::size_t>(column) / tile] = 1;
    float* pixel = pixels + static_cast<std::size_t>(row) * stride + column;
    pixel[0] += upper - upper * right;
    pixel[1] += upper * right;
    pixel[stride] += lower - lower * right;
    pixel[stride + 1] += lower * right;
  }
}

GlowMap Phosphor::glow() noexcept { return spread(energy_, touched_, total_weight_); }

GlowMap Phosphor::glow(std::span<const Spot> recent, double step_s, const Fading& fading) {
  const auto weight_of = [&](double steps_ago) { return fading.weight(steps_ago * step_s); };
  const double old_scale = weight_of(static_cast<double>(recent.size())) / weight_;
  const auto scale = static_cast<float>(old_scale);

  // The old light, wherever it lies or the last look left any.
  canvas_.resize(energy_.size());
  painted_.resize(touched_.size());
  for (std::size_t band = 0; band < tiles_; ++band) {
    PixelRun part = touched_in(touched_, band);
    part.cover(touched_in(painted_, band));
    for (std::size_t y = band * tile; y < std::min((band + 1) * tile, stride_); ++y) {
      const float* old = &energy_[y * stride_];
      float* canvas = &canvas_[y * stride_];
      for (std::size_t x = part.first; x < part.end; ++x) canvas[x] = old[x] * scale;
    }
  }
  painted_ = touched_;

  // The weight changes too slowly to need working out for each spot.
  const auto run = static_cast<std::size_t>(std::clamp(5e-5 / step_s, 1.0, 256.0));
  double total = total_weight_ * old_scale;
  Spot from = last_.value_or(recent.empty() ? Spot{} : recent.front());
  while (!recent.empty()) {
    const std::size_t count = std::min(run, recent.size());
    const double weight =
        weight_of(static_cast<double>(recent.size()) - static_cast<double>(count) / 2);
    const auto half = static_cast<float>(weight / 2);
    for (const Spot& spot : recent.first(count)) {
      const float energy = (from.light + spot.light) * half;
      if (energy > 0) stroke(from, spot, energy, canvas_.data(), painted_.data());
      from = spot;
    }
    total += weight * static_cast<double>(count);
    recent = recent.subspan(count);
  }
  return spread(canvas_, painted_, total);
}

GlowMap Phosphor::spread(std::span<const float> energy, std::span<const std::uint8_t> tiles,
                         double total) noexcept {
  const float scale = total > 1e-30 ? static_cast<float>(1 / total) : 0;
  const std::size_t radius = spot_.size() - 1;
  PixelRun near;
  std::pair<std::size_t, std::size_t> near_bands{1, 0};
  for (std::size_t y = 0; y < size_; ++y) {
    const std::pair bands{(y + margin_ - radius) / tile, (y + margin_ + radius) / tile};
    if (bands != near_bands) {
      near = {};
      for (std::size_t band = bands.first; band <= bands.second; ++band) {
        near.cover(touched_in(tiles, band));
      }
      near_bands = bands;
    }
    const auto on_screen = [this](std::size_t x) {
      return std::min(x - std::min(x, margin_), size_);
    };
    PixelRun lit;
    if (!near.empty()) {
      lit.cover(
          {on_screen(near.first - std::min(near.first, radius)), on_screen(near.end + radius)});
    }

    float* glow = &glow_[y * size_];
    if (lit.first > lit_[y].first || lit.end < lit_[y].end) {
      std::fill_n(glow + lit_[y].first, lit_[y].size(), 0.0F);
    }
    lit_[y] = lit;
    if (lit.empty()) continue;
    blur(&energy[(y + margin_) * stride_ + lit.first + margin_ - radius], stride_, spot_, scale,
         row_.data(), lit.size() + 2 * radius);
    blur(&row_[radius], 1, spot_, 1, glow + lit.first, lit.size());
  }
  return {glow_, lit_};
}

}  // namespace animac
