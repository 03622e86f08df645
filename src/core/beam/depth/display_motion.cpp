#include "core/beam/depth/display_motion.hpp"

#include "core/beam/depth/common.hpp"

namespace animac {
namespace {

// Generates a sine at each of a frame's samples by rotating a phasor. In double precision it drifts
// by far less than a float can show.
class SineGenerator {
 public:
  SineGenerator(double turns, const DisplayMotion& swing, const FrameTiming& timing) noexcept {
    const double step = radians(360 * swing.turns_per_sample);
    const double angle = radians(360 * turns) + step * timing.first_sample;
    cos_ = std::cos(angle);
    sin_ = std::sin(angle);
    step_cos_ = std::cos(step);
    step_sin_ = std::sin(step);
  }

  float next() noexcept {
    const double sin = sin_;
    sin_ = sin * step_cos_ + cos_ * step_sin_;
    cos_ = cos_ * step_cos_ - sin * step_sin_;
    return static_cast<float>(sin);
  }

 private:
  double cos_, sin_, step_cos_, step_sin_;
};

}  // namespace

DisplayMotion::DisplayMotion(const Values& values, double turns, double rate_hz) noexcept
    : drive_turns(turns),
      own_turns(turns - values[param_id("depth.phase")] / 360.0),
      turns_per_sample(values[param_id("depth.rate")] / rate_hz),
      reach(values[param_id("depth.swing")]) {}

void write_drive(const DisplayMotion& swing, const FrameTiming& timing, Samples& samples) noexcept {
  SineGenerator drive(swing.drive_turns, swing, timing);
  for (std::size_t i = 0; i < timing.samples; ++i) samples.drive[i] = drive.next();
}

// With the slit at s, this comes to (x * gap - s * depth) / (gap - depth).
void aim_through_slit(const DisplayMotion& swing, float gap, const FrameTiming& timing,
                      Samples& samples) noexcept {
  SineGenerator slit(swing.own_turns, swing, timing);
  for (std::size_t i = 0; i < timing.samples; ++i) {
    const float aside = swing.reach * slit.next() - samples.x[i];
    samples.z[i] *= project_to_screen(samples.x[i], samples.depth[i], aside, gap);
  }
}

}  // namespace animac
