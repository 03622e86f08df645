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
    : corners_(max_points + 1), ticks_(2 * (max_samples + half_taps) + 2), means_(ticks_.size()) {
  clear();
}

ANIMAC_HOT bool Retimer::write(const FrameTiming& timing, float lead, glm::vec2 reach,
                               Samples& samples, Yield yield) noexcept {
  const double total = corners_.back().time;
  if (!(total > 1e-6 && total < 1e12)) return false;
  corners_[0].point = corners_.back().point;
  // A spare corner saves a test for the end of the lap.
  corners_[corners_.size()] = {corners_[1].point, total + corners_[1].time};

  // From here on, times are in half samples.
  const double lap = 2 * timing.length;
  const double start = 2 * (timing.first_sample + lead) - half_taps;
  average(start - lap * std::floor(start / lap), lap / total, 2 * (timing.samples + half_taps - 1),
          yield);

  const Point high(reach, INFINITY, 1);
  const Point low(-reach, -INFINITY, 0);
  in_batches(0, timing.samples, yield, [&](std::size_t i) {
    const Point* after = &means_[2 * i + half_taps];
    Point sum(0);
    for (std::size_t k = 0; k < half_taps; ++k)
      sum += half_filter[k] * (after[k] + *(after - 1 - k));
    sum = glm::min(high, glm::max(low, sum));
    samples.x[i] = sum.x;
    samples.y[i] = sum.y;
    samples.depth[i] = sum.z;
    samples.z[i] = sum.w;
  });
  return true;
}

// Gives each line to the tick that follows its end, going on round the path as far as need be.
void Retimer::find_ticks(double start, double scale, std::size_t count, Yield yield) noexcept {
  const auto first_from = [&](double time) {
    const std::span<const Corner> ends = corners_.from(1);
    return 1 + static_cast<std::size_t>(
                   std::ranges::lower_bound(ends, time / scale, {}, &Corner::time) - ends.begin());
  };
  const Corner* const corners = corners_.begin();
  Tick* const ticks = ticks_.data();
  in_batches(0, count + 2, yield, [&](std::size_t i) { ticks[i] = {}; });
  const std::size_t before = std::min(first_from(start), corners_.size() - 1) - 1;
  ticks[0] = {Point(0), static_cast<std::uint32_t>(before),
              static_cast<float>(start - scale * corners[before].time)};

  const double lap = scale * corners_.back().time;
  const auto end = static_cast<double>(count);
  for (int laps = 0; laps * lap - start < end; ++laps) {
    const double origin = laps * lap - start;
    in_batches(laps == 0 ? before + 1 : 1, first_from(end - origin), yield, [&](std::size_t i) {
      const double time = origin + scale * corners[i].time;
      const int next = static_cast<int>(time) + 1;
      const auto duration = static_cast<float>(scale * (corners[i].time - corners[i - 1].time));
      Tick& tick = ticks[next];
      tick.area += duration * (corners[i - 1].point + corners[i].point);
      tick.corner = static_cast<std::uint32_t>(i);
      tick.since = static_cast<float>(next - time);
    });
  }
}

// The exact mean over each unit of time from `start`. It is the lines that end in it, with what is
// done of the one under way at its end, less what was done at its start. So no sum grows large, and
// no branch depends on the pace.
void Retimer::average(double start, double scale, std::size_t count, Yield yield) noexcept {
  find_ticks(start, scale, count, yield);
  const Corner* const corners = corners_.begin();
  const Tick* const ticks = ticks_.data();
  std::size_t latest = 0;  // the tick that has the last corner so far
  const auto area_under_way = [&](std::size_t i) {
    latest = std::max(latest, ticks[i].corner != 0 ? i : 0);
    const Corner* const from = &corners[ticks[latest].corner];
    const float time = ticks[latest].since + static_cast<float>(static_cast<int>(i - latest));
    const auto duration = static_cast<float>(scale * (from[1].time - from[0].time));
    const float share = time / std::max(duration, time + 1e-20F);
    return time * (2 - share) * from[0].point + time * share * from[1].point;
  };
  Point done = area_under_way(0);
  in_batches(0, count, yield, [&](std::size_t i) {
    const Point before = std::exchange(done, area_under_way(i + 1));
    means_[i] = 0.5F * (ticks[i + 1].area + done - before);
  });
}

}  // namespace animac
