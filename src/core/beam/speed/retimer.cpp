#include "core/beam/speed/retimer.hpp"

#include <array>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/beam/speed/retimer.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Corner = Retimer::Corner;
using Point = Retimer::Point;

// A vector holds the four signals of one point, or as many of them as it can.
struct Signals {
  using Tag = hn::CappedTag<float, 4>;
  using Vector = hn::Vec<Tag>;

  static HWY_INLINE Vector all(float value) { return hn::Set(Tag(), value); }
  HWY_INLINE Vector load(const Point& point) const { return hn::LoadU(Tag(), &point.x + first); }
  HWY_INLINE void store(Vector value, Point& point) const {
    hn::StoreU(value, Tag(), &point.x + first);
  }

  std::size_t first;
};

// Areas are twice the integral over time. This finds, for each of `count` units of time from
// `start`, the area of the lines that end in it and what is done at its start of the one under way.
// The path goes round as often as need be. No sum grows large, and few branches depend on the pace.
HWY_NOINLINE void integrate(Signals signals, std::span<const Corner> corners, double start,
                            double scale, std::ptrdiff_t count, Point* areas, Point* under_way,
                            Yield yield) {
  const Corner* const first = &corners[1];
  const Corner* const last = &corners.back();
  const Corner* to = std::ranges::lower_bound(first, last, start / scale, {}, &Corner::time);
  double origin = -start;
  double began = origin + scale * to[-1].time;
  for (std::ptrdiff_t unit = 0; unit <= count; yield()) {
    for (std::size_t lines = 0; lines < samples_between_yields && unit <= count; ++lines) {
      const double ended = std::max(origin + scale * to->time, began);
      const auto ends_in = std::min(static_cast<std::ptrdiff_t>(ended), count);
      const auto duration = Signals::all(static_cast<float>(ended - began));
      const auto from = signals.load(to[-1].point);
      const auto rise = hn::Sub(signals.load(to->point), from);
      const auto twice_from = hn::Add(from, from);
      signals.store(hn::MulAdd(duration, hn::Add(twice_from, rise), signals.load(areas[ends_in])),
                    areas[ends_in]);

      // Most lines last under two units. What is written past one's end, the next overwrites.
      const auto slope = hn::Div(rise, hn::Add(duration, Signals::all(1e-12F)));
      auto time = Signals::all(static_cast<float>(static_cast<double>(unit) - began));
      do {
        for (int i = 0; i < 2; ++i, time = hn::Add(time, Signals::all(1)))
          signals.store(hn::Mul(time, hn::MulAdd(time, slope, twice_from)), under_way[unit++]);
      } while (unit <= ends_in);

      unit = ends_in + 1;
      began = ended;
      if (to++ != last) continue;
      to = first;
      origin += scale * last->time;
    }
  }
}

// Makes each sample from the exact means over the half samples round it, in place of the first
// areas.
HWY_NOINLINE void low_pass(Signals signals, std::size_t samples, Point* areas,
                           const Point* under_way, Yield yield) {
  // Half of a symmetrical filter, from its middle out. It is Lanczos's with three lobes, less 0.15
  // of its second difference, which sharpens turns. More would shimmer.
  constexpr std::array<float, Retimer::half_taps> weights{0.4931F,  0.1192F, -0.1019F,
                                                          -0.0365F, 0.0241F, 0.002F};
  const auto complete = [&](std::size_t i) HWY_ATTR {
    const auto more = hn::Sub(signals.load(under_way[i + 1]), signals.load(under_way[i]));
    signals.store(hn::Add(signals.load(areas[i]), more), areas[i]);
  };
  for (std::size_t i = 0; i < 2 * (weights.size() - 1); ++i) complete(i);
  for (std::size_t first = 0; first < samples; first += samples_between_yields, yield()) {
    for (std::size_t i = first; i < std::min(first + samples_between_yields, samples); ++i) {
      const std::size_t after = 2 * i + weights.size();
      complete(after + weights.size() - 2);
      complete(after + weights.size() - 1);
      auto sum = Signals::all(0);
      for (std::size_t k = weights.size(); k-- > 0;) {
        const auto pair =
            hn::Add(signals.load(areas[after + k]), signals.load(areas[after - 1 - k]));
        sum = hn::MulAdd(Signals::all(weights[k] / 2), pair, sum);
      }
      signals.store(sum, areas[i]);
    }
  }
}

}  // namespace

void resample_lanes(std::span<const Corner> corners, double start, double scale,
                    std::size_t samples, Point* areas, Point* under_way, Yield yield) {
  const auto count = static_cast<std::ptrdiff_t>(2 * (samples + Retimer::half_taps - 1));
  for (std::size_t first = 0; first < 4; first += hn::Lanes(Signals::Tag())) {
    integrate({first}, corners, start, scale, count, areas, under_way, yield);
    low_pass({first}, samples, areas, under_way, yield);
  }
}

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animac {

HWY_EXPORT(resample_lanes);

Retimer::Retimer(std::size_t max_points, std::size_t max_samples)
    : corners_(max_points + 1), areas_(2 * (max_samples + half_taps) + 2), under_way_(areas_) {
  clear();
}

bool Retimer::write(const FrameTiming& timing, float lead, glm::vec2 reach, Samples& samples,
                    Yield yield) noexcept {
  const double total = corners_.back().time;
  if (!(total > 1e-6 && total < 1e12)) return false;
  corners_[0].point = corners_.back().point;

  // From here on, times are in half samples.
  const double lap = 2 * timing.length;
  const double early = 2 * (timing.first_sample + lead) - half_taps;
  const double start = early - lap * std::floor(early / lap);
  in_runs(2 * (timing.samples + half_taps), 4 * samples_between_yields, yield,
          [&](std::size_t first, std::size_t end) {
            std::fill(areas_.data() + first, areas_.data() + end, Point(0));
          });
  HWY_DYNAMIC_DISPATCH(resample_lanes)
  (corners_, start, lap / total, timing.samples, areas_.data(), under_way_.data(), yield);

  each_sample(timing.samples, yield, [&](std::size_t i) {
    const Point point = areas_[i];
    samples.x[i] = std::min(std::max(point.x, -reach.x), reach.x);
    samples.y[i] = std::min(std::max(point.y, -reach.y), reach.y);
    samples.depth[i] = point.z;
    samples.z[i] = std::min(std::max(0.0F, point.w), 1.0F);
  });
  return true;
}

}  // namespace animac
#endif
