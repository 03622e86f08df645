#include "core/beam/depth/stereo.hpp"

#include "core/base/hot.hpp"
#include "core/base/paced_yield.hpp"
#include "core/beam/depth/common.hpp"
#include "core/rig/colour.hpp"

namespace animac {
namespace {

constexpr std::size_t crossing_samples = 10;  // from one eye's picture to the other's

enum class Side { left = -1, right = 1 };

struct Eye {
  Eye(const Values& values, Side side) noexcept
      : aside(static_cast<float>(side) * values[param_id("depth.eyes")] / 2),
        distance(values[param_id("depth.distance")]) {}

  float project(float& x, float depth) const noexcept {
    return project_to_screen(x, depth, aside, distance);
  }

  float aside, distance;
};

void shrink_aside(Side side, std::size_t first, std::size_t end, Samples& samples) noexcept {
  for (std::size_t i = first; i < end; ++i) {
    samples.x[i] = (samples.x[i] + static_cast<float>(side)) / 2;
    samples.y[i] /= 2;
  }
}

// The figure's own colours become greys: a part that only one eye saw would have no depth.
void tint_for_filter(Side side, std::size_t first, std::size_t end, Samples& samples) noexcept {
  for (std::size_t i = first; i < end; ++i) {
    const float grey =
        samples.tinted ? luminance({samples.red[i], samples.green[i], samples.blue[i]}) : 1;
    samples.red[i] = side == Side::left ? grey : 0;
    samples.green[i] = samples.blue[i] = side == Side::left ? 0 : grey;
  }
}

// A dark, eased jump from the sample before `first` to sample `to`.
void cross_over(std::size_t first, std::size_t end, std::size_t to, Samples& samples) noexcept {
  for (std::size_t i = first; i < end; ++i) {
    const float moved =
        smoothstep(static_cast<float>(i - first + 1) / static_cast<float>(end - first + 1));
    for (std::vector<float>* run : {&samples.x, &samples.y, &samples.depth}) {
      (*run)[i] = mix((*run)[first - 1], (*run)[to], moved);
    }
    samples.z[i] = 0;
  }
}

}  // namespace

ANIMAC_HOT void split_eyes(const Values& values, std::size_t count, Samples& samples,
                           Yield yield) noexcept {
  const Eye left(values, Side::left), right(values, Side::right);
  each_sample(count, yield, [&](std::size_t i) {
    float x_left = samples.x[i], x_right = x_left;
    samples.z[i] *=
        std::min(left.project(x_left, samples.depth[i]), right.project(x_right, samples.depth[i]));
    samples.x_left[i] = x_left;
    samples.x_right[i] = x_right;
  });
  samples.paired = true;
}

FrameTiming half_frame(const FrameTiming& frame) noexcept {
  return shortened(frame, std::max(whole_samples(frame) / 2, crossing_samples) - crossing_samples);
}

ANIMAC_HOT void draw_twice(const Values& values, const FrameTiming& frame, Samples& samples,
                           Yield yield) noexcept {
  const std::size_t size = half_frame(frame).samples;
  const std::size_t second = size + crossing_samples;
  for (std::vector<float>* run : {&samples.x, &samples.y, &samples.z, &samples.depth, &samples.red,
                                  &samples.green, &samples.blue}) {
    std::copy_n(run->data(), size, run->data() + second);
    yield();
  }

  const bool beside =
      as_choice<DepthDisplay>(values[param_id("depth.display")]) == DepthDisplay::side_by_side;
  const auto pass = as_choice<ColourPass>(values[param_id("colour.pass")]);
  for (const Side side : {Side::left, Side::right}) {
    const std::size_t first = side == Side::left ? 0 : second;
    const std::size_t end = first + size;
    const Eye eye(values, side);
    each_sample(size, yield, [&](std::size_t i) {
      float x = samples.x[first + i];
      samples.z[first + i] *= eye.project(x, samples.depth[first + i]);
      samples.x[first + i] = x;
    });
    if (beside) {
      shrink_aside(side, first, end, samples);
    } else if (pass == ColourPass::all) {
      tint_for_filter(side, first, end, samples);
    } else if ((pass == ColourPass::red) != (side == Side::left)) {
      std::fill_n(&samples.z[first], size, 0.0F);
    }
    yield();
  }
  if (!beside && pass == ColourPass::all) samples.tinted = true;
  cross_over(size, second, second, samples);
  cross_over(second + size, frame.samples, 0, samples);
}

}  // namespace animac
