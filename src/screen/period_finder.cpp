#include "screen/period_finder.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace animac {

PeriodFinder::PeriodFinder(double step_s)
    : cell_steps_(static_cast<std::size_t>(std::ceil(1 / (cell_hz * step_s)))),
      cell_s_(static_cast<double>(cell_steps_) * step_s) {}

void PeriodFinder::follow(std::span<const BeamPoint> path) noexcept {
  for (const BeamPoint& spot : path) {
    sum_.x += spot.x;
    sum_.y += spot.y;
    if (++steps_ < cell_steps_) continue;
    x_[cells_] = sum_.x / static_cast<float>(steps_);
    y_[cells_] = sum_.y / static_cast<float>(steps_);
    sum_ = {};
    steps_ = 0;
    if (++cells_ < x_.size()) continue;
    search();
    std::copy(x_.begin() + lags, x_.end(), x_.begin());
    std::copy(y_.begin() + lags, y_.end(), y_.begin());
    cells_ = lags;
  }
}

// Takes the shortest lag at which the path matches itself nearly as well as at any.
void PeriodFinder::search() noexcept {
  std::array<float, lags> difference{};
  for (std::size_t i = 0; i < lags; ++i) {
    for (std::size_t lag = 0; lag < lags; ++lag) {
      const float dx = x_[i + lag] - x_[i];
      const float dy = y_[i + lag] - y_[i];
      difference[lag] += dx * dx + dy * dy;
    }
  }
  const auto first = std::max<std::size_t>(static_cast<std::size_t>(1 / (120 * cell_s_)), 1);
  const auto end = std::min(static_cast<std::size_t>(1 / (12 * cell_s_)) + 2, lags - 1);
  if (first >= end) return;
  const auto range = std::span(difference).subspan(first, end - first);
  const float mean =
      std::accumulate(range.begin(), range.end(), 0.0F) / static_cast<float>(range.size());
  const float enough = std::min(2 * std::ranges::min(range) + 0.02F * mean, 0.3F * mean);

  for (std::size_t lag = first; lag < end; ++lag) {
    const float before = difference[lag - 1] - difference[lag];
    const float after = difference[lag + 1] - difference[lag];
    if (!(difference[lag] < enough && before > 0 && after >= 0)) continue;
    const float vertex = (before - after) / (2 * (before + after));
    period_s_ = (static_cast<double>(lag) + vertex) * cell_s_;
    return;
  }
}

}  // namespace animac
