#include "screen/phosphor.hpp"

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
      energy_(stride_ * stride_),
      row_(stride_),
      glow_(size_ * size_) {}

void Phosphor::clear() noexcept {
  std::ranges::fill(energy_, 0.0F);
  weight_ = 1;
  total_weight_ = 0;
}

void Phosphor::excite(std::span<const Spot> path, double step_s) noexcept {
  const double growth = afterglow_s_ > 0 ? std::exp(std::min(step_s / afterglow_s_, 10.0)) : 1;
  for (const Spot& spot : path) {
    const Spot from = last_.value_or(spot);
    const float light = (from.light + spot.light) / 2;
    if (light > 0) stroke(from, spot, light * static_cast<float>(weight_));
    last_ = spot;
    total_weight_ += weight_;
    weight_ *= growth;
    if (weight_ > 1e4) rescale();
  }
}

void Phosphor::rescale() noexcept {
  const auto scale = static_cast<float>(1 / weight_);
  // What has long been invisible is dropped before it becomes a slow denormal number.
  for (float& energy : energy_) energy = energy > 1e-6F ? energy * scale : 0;
  total_weight_ /= weight_;
  weight_ = 1;
}

void Phosphor::stroke(Spot from, Spot to, float energy) noexcept {
  float enter = 0;
  float leave = 1;
  clip(from.x, to.x, enter, leave);
  clip(from.y, to.y, enter, leave);
  if (!(enter < leave)) return;

  const float half = static_cast<float>(size_) / 2;
  const float centre = half + static_cast<float>(margin_) - 0.5F;
  const auto on_screen = [](float a, float b, float share) {
    return std::clamp(mix(a, b, share), -1.0F, 1.0F);  // against rounding
  };
  const float x0 = centre + half * on_screen(from.x, to.x, enter);
  const float y0 = centre - half * on_screen(from.y, to.y, enter);
  const float dx = centre + half * on_screen(from.x, to.x, leave) - x0;
  const float dy = centre - half * on_screen(from.y, to.y, leave) - y0;

  constexpr float deposits_per_px = 1.5F;  // fewer would bead the line
  const int count = 1 + static_cast<int>(deposits_per_px * std::max(std::abs(dx), std::abs(dy)));
  const float step = 1 / static_cast<float>(count);
  const float each = energy * (leave - enter) * step;
  for (int i = 0; i < count; ++i) {
    const float share = (static_cast<float>(i) + 0.5F) * step;
    const float x = x0 + dx * share;
    const float y = y0 + dy * share;
    const int column = static_cast<int>(x);
    const int row = static_cast<int>(y);
    const float right = x - static_cast<float>(column);
    const float lower = each * (y - static_cast<float>(row));
    const float upper = each - lower;
    float* pixel = &energy_[static_cast<std::size_t>(row) * stride_] + column;
    pixel[0] += upper - upper * right;
    pixel[1] += upper * right;
    pixel[stride_] += lower - lower * right;
    pixel[stride_ + 1] += lower * right;
  }
}

std::span<const float> Phosphor::glow() noexcept {
  const float scale = total_weight_ > 0 ? static_cast<float>(1 / total_weight_) : 0;
  for (std::size_t y = 0; y < size_; ++y) {
    blur(&energy_[(y + margin_) * stride_], stride_, spot_, scale, row_.data(), stride_);
    blur(&row_[margin_], 1, spot_, 1, &glow_[y * size_], size_);
  }
  return glow_;
}

}  // namespace animac
