#include "beam/border.hpp"

#include "base/maths.hpp"
#include "beam/solid.hpp"

namespace animac {

void race_border(const FrameTiming& timing, Samples& samples) noexcept {
  constexpr float samples_per_lap = 200;  // slow enough that the corners hardly ring
  const float laps = std::max(std::round(timing.length / samples_per_lap), 1.0F);

  // Rises, holds, falls and holds, a side for each. Y is the same a side later.
  const auto trapezium = [](float sides) {
    const float place = sides - 4 * std::floor(sides / 4);
    return screen_edge * std::clamp(2 * std::abs(place - 2) - 2, -1.0F, 1.0F);
  };
  for (std::size_t i = 0; i < timing.samples; ++i) {
    const float sides = 4 * laps * timing.time_of(i) / timing.length;
    samples.x[i] = trapezium(sides);
    samples.y[i] = trapezium(sides + 1);
    samples.z[i] = 0;
    samples.depth[i] = 0;
  }
}

}  // namespace animac
