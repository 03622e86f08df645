#include "core/beam/depth/display_motion.hpp"

#include "core/base/hot.hpp"
#include "core/base/paced_yield.hpp"
#include "core/beam/depth/common.hpp"
#include "core/beam/heading.hpp"

namespace animac {
namespace {

// A sine at each of a frame's samples.
auto sine_of(double turns, const DisplayMotion& swing, const FrameTiming& timing) noexcept {
  const double step = swing.turns_per_sample;
  const double start = turns + step * timing.first_sample;
  return [=](std::size_t sample) { return heading_after(start, step, sample).y; };
}

}  // namespace

DisplayMotion::DisplayMotion(const Values& values, double turns, double rate_hz) noexcept
    : drive_turns(turns),
      own_turns(turns - values[param_id("depth.phase")] / 360.0),
      turns_per_sample(values[param_id("depth.rate")] / rate_hz),
      reach(values[param_id("depth.swing")]) {}

ANIMAC_HOT void write_drive(const DisplayMotion& swing, const FrameTiming& timing, Samples& samples,
                            Yield yield) noexcept {
  const auto drive = sine_of(swing.drive_turns, swing, timing);
  each_sample(timing.samples, yield, [&](std::size_t i) { samples.drive[i] = drive(i); });
}

// With the slit at s, this comes to (x * gap - s * depth) / (gap - depth).
ANIMAC_HOT void aim_through_slit(const DisplayMotion& swing, float gap, const FrameTiming& timing,
                                 Samples& samples, Yield yield) noexcept {
  const auto slit = sine_of(swing.own_turns, swing, timing);
  const float reach = swing.reach;
  each_sample(timing.samples, yield, [&](std::size_t i) {
    float x = samples.x[i];
    samples.z[i] *= project_to_screen(x, samples.depth[i], reach * slit(i) - x, gap);
    samples.x[i] = x;
  });
}

}  // namespace animac
