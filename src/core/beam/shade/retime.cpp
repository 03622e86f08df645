#include "core/beam/shade/retime.hpp"

#include <numeric>

#include "core/base/maths.hpp"

namespace animac {

bool plan_retiming(std::span<float> gains, std::span<float> sources) noexcept {
  constexpr float black = 0.15F;  // of white's time: any quicker, and lines would leave their paths
  const auto [dimmest, brightest] = std::ranges::minmax(gains);
  if (gains.size() < 4 || !(brightest - dimmest > 1e-3F)) return false;

  // Each becomes the time from its sample to the next.
  const std::span<float> times = gains.first(gains.size() - 1);
  for (std::size_t i = 0; i < times.size(); ++i)
    times[i] = mix(black, 1.0F, saturate((gains[i] + gains[i + 1]) / (2 * brightest)));
  const double step =
      std::accumulate(times.begin(), times.end(), 0.0) / static_cast<double>(times.size());

  std::size_t old = 0;
  double passed = 0;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const double time = step * static_cast<double>(i);
    while (old + 1 < times.size() && passed + times[old] <= time) passed += times[old++];
    sources[i] = static_cast<float>(old) + saturate(static_cast<float>(time - passed) / times[old]);
  }
  return true;
}

// Catmull-Rom.
void retime(std::span<const float> from, std::span<const float> sources,
            std::span<float> to) noexcept {
  const std::size_t last = from.size() - 1;
  for (std::size_t i = 0; i < to.size(); ++i) {
    const std::size_t old = std::min(static_cast<std::size_t>(sources[i]), last - 1);
    const float t = sources[i] - static_cast<float>(old);
    const float a = from[old > 0 ? old - 1 : 0], b = from[old], c = from[old + 1],
                d = from[std::min(old + 2, last)];
    to[i] = b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
  }
}

}  // namespace animac
