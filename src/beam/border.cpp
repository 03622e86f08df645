#include "beam/border.hpp"

#include <glm/common.hpp>

#include "base/maths.hpp"
#include "beam/solid.hpp"

namespace animac {
namespace {

constexpr float samples_per_lap = 200;  // slow enough that the corners hardly ring

// Rises, holds, falls and holds, a side for each.
float trapezium(float sides) noexcept {
  const float place = sides - 4 * std::floor(sides / 4);
  return screen_edge * std::clamp(2 * std::abs(place - 2) - 2, -1.0F, 1.0F);
}

// The point at a time, of whole laps that last `length` in all.
glm::vec2 on_border(float time, float length) noexcept {
  const float sides = 4 * std::max(std::round(length / samples_per_lap), 1.0F) * time / length;
  return {trapezium(sides), trapezium(sides + 1)};
}

void put(Samples& samples, std::size_t i, glm::vec2 spot) noexcept {
  samples.x[i] = spot.x;
  samples.y[i] = spot.y;
  samples.z[i] = 0;
  samples.depth[i] = 0;
}

}  // namespace

void race_border(const FrameTiming& timing, Samples& samples) noexcept {
  samples.tinted = false;
  for (std::size_t i = 0; i < timing.samples; ++i) {
    put(samples, i, on_border(timing.time_of(i), timing.length));
  }
}

FrameTiming shed(FrameTiming timing, float share) noexcept {
  constexpr float least_kept = 24;
  timing.length -=
      std::clamp(share * timing.length, samples_per_lap / 2, timing.length - least_kept);
  timing.samples = timing.sample_from(timing.length);
  return timing;
}

void visit_border(std::size_t first, std::size_t end, Samples& samples) noexcept {
  constexpr float jump_samples = 6;
  const glm::vec2 from{samples.x[first - 1], samples.y[first - 1]};
  const glm::vec2 to{samples.x[0], samples.y[0]};
  const auto length = static_cast<float>(end - first + 1);
  for (std::size_t i = first; i < end; ++i) {
    const auto time = static_cast<float>(i - first + 1);
    const float away = smoothstep(std::min(time, length - time) / jump_samples);
    put(samples, i, glm::mix(glm::mix(from, to, time / length), on_border(time, length), away));
  }
}

}  // namespace animac
