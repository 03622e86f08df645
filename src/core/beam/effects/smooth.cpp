#include "core/beam/effects/pass.hpp"

namespace animac::effects {
namespace {

// One pole, in its steady state on a closed drawing. It reverses the points, so that a second call
// undoes its delay.
void low_pass_and_reverse(std::span<glm::vec4> points, float pole) noexcept {
  const glm::vec4 bias(1e-15F);  // against denormals
  const auto settling = std::min(static_cast<std::size_t>(16 / (1 - pole)), points.size());
  glm::vec4 state = points[points.size() - settling];
  for (const glm::vec4& point : points.last(settling))
    state = pole * state + ((1 - pole) * point + bias);
  for (glm::vec4& point : points) point = state = pole * state + ((1 - pole) * point + bias);
  std::ranges::reverse(points);
}

}  // namespace

// The filter has no delay, so Z stays in step. It also spreads each dark jump into the lines beside
// it, so the jumps' speed goes through it too, and tells where those lines must be darkened.
bool draw_smooth(const Pass& pass) noexcept {
  if (!pass.draw_input()) return false;
  Samples& samples = pass.samples;
  const std::size_t size = pass.size();
  const float strength = std::min(pass.amount() * std::abs(pass["effect.*.strength"]), 2.0F);
  const float share = 0.02F * strength * strength;  // of the cycle
  const float spread = share * pass.timing.length;  // the standard deviation, in samples
  const float root = std::sqrt(1 + spread * spread);

  const std::span<glm::vec4> points = std::span(pass.workspace.points).first(size);
  const float dim = 0.1F * std::ranges::max(std::span(samples.z).first(size)) + 1e-9F;
  for (std::size_t i = 0; i < size; ++i) {
    const glm::vec2 step =
        pass.point(i + 1 < size ? i + 1 : 0) - pass.point(i > 0 ? i - 1 : size - 1);
    const float dark_speed = saturate(1 - samples.z[i] / dim) * glm::length(step) / 2;
    points[i] = {samples.x[i], samples.y[i], samples.depth[i], dark_speed};
  }
  for (int pole = 0; pole < 4; ++pole) low_pass_and_reverse(points, (root - 1) / (root + 1));

  const float tolerance = 0.03F + 25 * share;  // as the figure melts, its jumps become part of it
  for (std::size_t i = 0; i < size; ++i) {
    pass.set_point(i, points[i]);
    samples.depth[i] = points[i].z;
    samples.z[i] *= 1 - smoothstep(points[i].w * spread / tolerance);
  }
  return true;
}

}  // namespace animac::effects
