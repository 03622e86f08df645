#include "base/bridge.hpp"

#include "base/maths.hpp"

namespace animac {
namespace {

constexpr double longest_delay_s = 0.4;
constexpr double most_drift = 0.002;  // three cents

// Catmull and Rom's cubic, from `b` to `c`.
float curve(float a, float b, float c, float d, float t) noexcept {
  return b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2;
}

}  // namespace

Bridge::Bridge(double from_hz, double to_hz)
    : from_hz_(from_hz), to_hz_(to_hz), queue_(static_cast<std::size_t>(2 * from_hz)) {}

void Bridge::pull(std::span<float> stereo) noexcept ANIMAC_NONBLOCKING {
  std::ranges::fill(stereo, 0.0F);
  const auto backlog_s = [this] { return static_cast<double>(queue_.waiting()) / 2 / from_hz_; };
  if (!flowing_ && backlog_s() < delay_s_) return;
  flowing_ = true;
  if (backlog_s() > 3 * delay_s_ + 0.1) {
    for (Pair stale; backlog_s() > delay_s_;) queue_.pop(stale);
  }
  const double length_s = static_cast<double>(stereo.size()) / 2 / to_hz_;
  excess_s_ = std::lerp(backlog_s() - delay_s_, excess_s_, decay(length_s, 1));
  const double step = from_hz_ / to_hz_ * (1 + std::clamp(excess_s_ / 10, -most_drift, most_drift));

  for (std::size_t i = 0; i < stereo.size(); i += 2) {
    for (place_ += step; place_ >= 1; --place_) {
      std::shift_left(points_.begin(), points_.end(), 1);
      if (queue_.pop(points_.back()) > 0) continue;
      delay_s_ = std::min(1.5 * delay_s_, longest_delay_s);
      flowing_ = false;
      place_ = 0;
      return;
    }
    const auto& [a, b, c, d] = points_;
    for (const std::size_t side : {0, 1})
      stereo[i + side] = curve(a[side], b[side], c[side], d[side], static_cast<float>(place_));
  }
}

}  // namespace animac
