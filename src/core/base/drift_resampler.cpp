#include "core/base/drift_resampler.hpp"

#include "core/base/maths.hpp"

namespace animac {
namespace {

// Catmull-Rom interpolation from `b` to `c`.
float curve(float a, float b, float c, float d, float t) noexcept {
  return b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2;
}

}  // namespace

DriftResampler::DriftResampler(double from_hz, double to_hz)
    : from_hz_(from_hz),
      to_hz_(to_hz),
      queue_(static_cast<std::size_t>(2 * from_hz)),
      declicker_(to_hz) {}

void DriftResampler::advance(double step) noexcept {
  for (place_ += step; place_ >= 1; --place_) {
    std::shift_left(points_.begin(), points_.end(), 1);
    if (queue_.pop(points_.back()) > 0) {
      // A card may bring anything, and a fade would remember it.
      for (float& side : points_.back()) side = safe_sample(side);
      continue;
    }
    drift_.raise_target();
    flowing_ = false;
    place_ = 0;
    return;
  }
}

void DriftResampler::pull(std::span<float> stereo) noexcept ANIMAC_NONBLOCKING {
  const auto backlog_s = [this] { return static_cast<double>(queue_.waiting()) / 2 / from_hz_; };
  flowing_ = flowing_ || backlog_s() >= drift_.target_s();
  if (backlog_s() > 3 * drift_.target_s() + 0.1) {
    for (StereoSample stale; backlog_s() > drift_.target_s();) queue_.pop(stale);
    declicker_.mark_break();
  }
  const double length_s = static_cast<double>(stereo.size()) / 2 / to_hz_;
  if (flowing_) drift_.measure(backlog_s(), length_s);
  const double step = from_hz_ / to_hz_ * drift_.speed();

  for (std::size_t i = 0; i < stereo.size(); i += 2) {
    if (flowing_) advance(step);
    StereoSample sample{};
    const auto& [a, b, c, d] = points_;
    for (std::size_t side = 0; flowing_ && side < 2; ++side)
      sample[side] = curve(a[side], b[side], c[side], d[side], static_cast<float>(place_));
    std::ranges::copy(declicker_.process(sample, flowing_), &stereo[i]);
  }
}

}  // namespace animac
