#include "core/base/hot.hpp"
#include "core/beam/effects/pass.hpp"

namespace animac::effects {
namespace {

// One pole, in its steady state on a closed drawing. It goes two points at a time, since each step
// must wait for the last.
template <class Points>
void low_pass(const Points& start, std::size_t size, float pole, Yield yield) noexcept {
  const auto point = [start](std::size_t i) -> glm::vec4& {
    return start[static_cast<std::ptrdiff_t>(i)];
  };
  const glm::vec4 bias(1e-15F);  // against denormals
  const auto settling = std::min(static_cast<std::size_t>(16 / (1 - pole)), size);
  const auto input = [&](std::size_t i) { return (1 - pole) * point(i) + bias; };
  glm::vec4 state = point(size - settling);
  each_sample(settling, yield,
              [&](std::size_t i) { state = pole * state + input(size - settling + i); });
  each_sample(size / 2, yield, [&](std::size_t pair) {
    const glm::vec4 first = input(2 * pair), second = input(2 * pair + 1);
    point(2 * pair) = pole * state + first;
    point(2 * pair + 1) = state = (pole * pole) * state + (pole * first + second);
  });
  if (size % 2 == 1) point(size - 1) = pole * state + input(size - 1);
}

// The filter has no delay, so Z stays in step. It also spreads each dark jump into the lines beside
// it, so the jumps' speed goes through it too, and tells where those lines must be darkened.
ANIMAC_HOT void smooth(const Pass& pass) noexcept {
  Samples& samples = pass.samples;
  const std::size_t size = pass.size();
  const float strength = std::min(pass.amount() * std::abs(pass["effect.*.strength"]), 2.0F);
  const float share = 0.02F * strength * strength;  // of the cycle
  const float spread = share * pass.timing.length;  // the standard deviation, in samples
  const float root = std::sqrt(1 + spread * spread);

  const std::span<glm::vec4> points = std::span(pass.workspace.points).first(size);
  const Yield yield = pass.live.yield;
  float brightest = 0;
  each_sample(size, yield, [&](std::size_t i) { brightest = std::max(brightest, samples.z[i]); });
  const float dim = 0.1F * brightest + 1e-9F;
  each_sample_round(size, yield, [&](auto before, auto i, auto after) {
    const float dark_speed =
        saturate(1 - samples.z[i] / dim) * glm::distance(pass.point(before), pass.point(after)) / 2;
    points[i] = {samples.x[i], samples.y[i], samples.depth[i], dark_speed};
  });
  const float pole = (root - 1) / (root + 1);
  for (int lap = 0; lap < 2; ++lap) {
    low_pass(points.data(), size, pole, yield);
    low_pass(points.rbegin(), size, pole, yield);  // which undoes the delay
  }

  const float tolerance = 0.03F + 25 * share;  // as the figure melts, its jumps become part of it
  each_sample(size, yield, [&](std::size_t i) {
    pass.set_point(i, points[i]);
    samples.depth[i] = points[i].z;
    samples.z[i] *= 1 - smoothstep(points[i].w * spread / tolerance);
  });
}

}  // namespace

bool draw_smooth(const Pass& pass) noexcept {
  if (!pass.draw_input()) return false;
  smooth(pass);
  return true;
}

}  // namespace animac::effects
