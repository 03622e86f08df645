#include "screen/phosphor.hpp"

#include <utility>

#include "core/base/maths.hpp"

namespace animac {
namespace {

// From the centre out. Sharing each deposit among four pixels has already spread it by a variance
// of 1/6, which on a small screen is all the width that the spot needs.
std::vector<float> half_gaussian(float sigma_px) {
  const float variance = sigma_px * sigma_px - 1.0F / 6;
  if (variance <= 0) return {1, 0};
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

// Spreads `count` values over neighbours that lie `stride` apart. There are at least two weights.
void blur(const float* in, std::size_t stride, std::span<const float> weights, float scale,
          float* out, std::size_t count) noexcept {
  const float centre = weights[0] * scale;
  for (std::size_t k = 1; k < weights.size(); ++k) {
    const float weight = weights[k] * scale;
    const float* before = in - k * stride;
    const float* after = in + k * stride;
    if (k == 1) {
      for (std::size_t i = 0; i < count; ++i)
        out[i] = centre * in[i] + weight * (before[i] + after[i]);
    } else {
      for (std::size_t i = 0; i < count; ++i) out[i] += weight * (before[i] + after[i]);
    }
  }
}

// How many steps are traced at once: few enough for the weight to be treated as linear.
std::size_t steps_at_once(double step_s) noexcept {
  return static_cast<std::size_t>(std::clamp(1e-4 / step_s, 1.0, double{EnergyBuffer::most_spots}));
}

}  // namespace

Phosphor::Phosphor(int size, double afterglow_s)
    : size_(static_cast<std::size_t>(std::max(size, 1))),
      afterglow_s_(afterglow_s),
      spot_(half_gaussian(spot_sigma * static_cast<float>(size_) / 2)),
      margin_(spot_.size() + 1),
      energy_(size_, margin_),
      row_(energy_.stride()),
      glow_(size_ * size_),
      lit_(size_) {}

void Phosphor::clear() noexcept {
  energy_.clear();
  weight_ = 1;
  total_weight_ = 0;
}

void Phosphor::copy_from(const Phosphor& other) noexcept {
  energy_.copy(other.energy_, 1);
  last_ = other.last_;
  weight_ = other.weight_;
  total_weight_ = other.total_weight_;
}

void Phosphor::excite(std::span<const BeamPoint> path, double step_s) noexcept {
  const double growth = afterglow_s_ > 0 ? std::min(step_s / afterglow_s_, 10.0) : 0;
  while (!path.empty()) {
    const auto part = path.first(std::min(steps_at_once(step_s), path.size()));
    const auto steps = static_cast<double>(part.size());
    const double next_weight = weight_ * std::exp(std::min(growth * steps, 10.0));
    energy_.trace(last_.value_or(part.front()), part, static_cast<float>(weight_),
                  static_cast<float>(next_weight));
    total_weight_ += steps * (weight_ + next_weight) / 2;
    weight_ = next_weight;
    last_ = part.back();
    path = path.subspan(part.size());
    if (weight_ < 1e4) continue;
    energy_.fade(static_cast<float>(1 / weight_));
    total_weight_ /= std::exchange(weight_, 1);
  }
}

GlowMap Phosphor::glow() noexcept { return spread(energy_, total_weight_); }

GlowMap Phosphor::glow(std::span<const BeamPoint> recent, double step_s,
                       const PersistenceWindow& window) {
  const auto weight_before = [&](std::span<const BeamPoint> rest) {
    return window.weight(static_cast<double>(rest.size()) * step_s);
  };
  double weight = weight_before(recent);
  EnergyBuffer& canvas = canvas_ ? *canvas_ : canvas_.emplace(size_, margin_);
  canvas.copy(energy_, static_cast<float>(weight / weight_));
  double total = total_weight_ * weight / weight_;

  BeamPoint from = last_.value_or(recent.empty() ? BeamPoint{} : recent.front());
  while (!recent.empty()) {
    const auto part = recent.first(std::min(steps_at_once(step_s), recent.size()));
    recent = recent.subspan(part.size());
    const double next_weight = weight_before(recent);
    canvas.trace(from, part, static_cast<float>(weight), static_cast<float>(next_weight));
    total += static_cast<double>(part.size()) * (weight + next_weight) / 2;
    weight = next_weight;
    from = part.back();
  }
  return spread(canvas, total);
}

GlowMap Phosphor::spread(const EnergyBuffer& buffer, double total) noexcept {
  constexpr std::size_t tile = EnergyBuffer::tile;
  const float scale = total > 1e-30 ? static_cast<float>(1 / total) : 0;
  const std::size_t radius = spot_.size() - 1;
  PixelRun nearby;
  std::pair<std::size_t, std::size_t> near_bands{1, 0};
  for (std::size_t y = 0; y < size_; ++y) {
    const std::pair bands{(y + margin_ - radius) / tile, (y + margin_ + radius) / tile};
    if (bands != near_bands) {
      nearby = {};
      for (std::size_t band = bands.first; band <= bands.second; ++band) {
        nearby.cover(buffer.lit_in(band));
      }
      near_bands = bands;
    }
    const auto on_screen = [this](std::size_t x) {
      return std::min(x - std::min(x, margin_), size_);
    };
    PixelRun lit;
    if (!nearby.empty()) {
      lit.cover({on_screen(nearby.first - std::min(nearby.first, radius)),
                 on_screen(nearby.end + radius)});
    }

    float* glow = &glow_[y * size_];
    if (lit.first > lit_[y].first || lit.end < lit_[y].end) {
      std::fill_n(glow + lit_[y].first, lit_[y].size(), 0.0F);
    }
    lit_[y] = lit;
    if (lit.empty()) continue;
    blur(buffer.row(y + margin_) + lit.first + margin_ - radius, buffer.stride(), spot_, scale,
         row_.data(), lit.size() + 2 * radius);
    blur(&row_[radius], 1, spot_, 1, glow + lit.first, lit.size());
  }
  return {glow_, lit_};
}

}  // namespace animac
