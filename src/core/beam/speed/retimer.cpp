#include "core/beam/speed/retimer.hpp"

#include <array>
#include <cmath>
#include <glm/common.hpp>

#include "core/base/maths.hpp"
#include "core/beam/hot.hpp"

namespace animac {
namespace {

// Half of a symmetrical filter, from its middle out, for points half a sample apart. It is
// Lanczos's with three lobes, less 0.15 of its second difference, which sharpens turns. More would
// shimmer.
constexpr std::array half_filter{0.4931F, 0.1192F, -0.1019F, -0.0365F, 0.0241F, 0.002F};
constexpr std::size_t half_taps = half_filter.size();

}  // namespace

Retimer::Retimer(std::size_t max_points, std::size_t max_samples)
    : segments_(max_points), means_(2 * (max_samples + half_taps)) {}

ANIMAC_HOT bool Retimer::write(const FrameTiming& timing, float lead, glm::vec2 reach,
                               Samples& samples) noexcept {
  double total = 0;
  for (const Segment& segment : segments_) total += segment.duration;
  if (!(total > 1e-6 && total < 1e12)) return false;

  // From here on, times are in half samples.
  const float lap = 2 * timing.length;
  const float start = 2 * (timing.first_sample + lead) - half_taps;
  average(start - lap * std::floor(start / lap), static_cast<float>(lap / total),
          2 * (timing.samples + half_taps - 1));

  for (std::size_t i = 0; i < timing.samples; ++i) {
    const Point* after = &means_[2 * i + half_taps];
    Point sum(0);
    for (std::size_t k = 0; k < half_taps; ++k)
      sum += half_filter[k] * (after[k] + *(after - 1 - k));
    samples.x[i] = std::clamp(sum.x, -reach.x, reach.x);
    samples.y[i] = std::clamp(sum.y, -reach.y, reach.y);
    samples.depth[i] = sum.z;
    samples.z[i] = saturate(sum.w);
  }
  return true;
}

// The exact mean over each unit of time from `start`, going on round the path as far as need be.
void Retimer::average(float start, float scale, std::size_t count) noexcept {
  const Segment* segment = segments_.begin();
  Point from = segments_.back().end;
  float left = scale * segment->duration;  // of the segment
  const auto integrate = [&](float time) {
    Point sum(0);
    while (left <= time) {
      sum += left * (from + segment->end);
      time -= left;
      from = segment->end;
      if (++segment == segments_.end()) segment = segments_.begin();
      left = scale * segment->duration;
    }
    const Point to = glm::mix(from, segment->end, time / left);
    left -= time;
    return (sum + time * (std::exchange(from, to) + to)) * 0.5F;
  };
  integrate(start);
  for (std::size_t i = 0; i < count; ++i) means_[i] = integrate(1);
}

}  // namespace animac
