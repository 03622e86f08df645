#include "core/beam/effects/crop.hpp"

#include "core/base/hot.hpp"
#include "core/beam/trace.hpp"

namespace animac::effects {
namespace {

// Z also dips beside a sample that is off the screen, so that the card's filter does not carry
// light to where the beam stands at the edge.
ANIMAC_HOT void darken_outside(std::span<const float> margins, Yield yield,
                               Samples& samples) noexcept {
  const auto shown = [&](std::size_t i) {
    return saturate(margins[i] * (1 / (dark_edge - screen_edge)));
  };
  each_sample_round(margins.size(), yield, [&](auto before, auto i, auto after) {
    samples.z[i] *= std::min(shown(i), (shown(before) + shown(after)) / 2);
  });
}

// Returns whether any sample is past the screen's edge.
ANIMAC_HOT bool find_margins(const Samples& samples, Yield yield,
                             std::span<float> margins) noexcept {
  int outside = 0;
  each_sample(margins.size(), yield, [&](std::size_t i) {
    margins[i] = dark_edge - std::max(std::abs(samples.x[i]), std::abs(samples.y[i]));
    outside += margins[i] < dark_edge - screen_edge ? 1 : 0;
  });
  return outside > 0;
}

// Nearly every drawing is found to be so within a few samples.
bool is_wider_than(std::span<const float> axis, float width) noexcept {
  float low = 1;
  float high = -1;
  return std::ranges::any_of(axis, [&](float place) {
    low = std::min(low, place);
    high = std::max(high, place);
    return high - low > width;
  });
}

}  // namespace

bool cut_away(std::span<const float> margins, const FrameTiming& timing, Yield yield,
              Splicer& splicer, Samples& samples) noexcept {
  if (std::ranges::none_of(margins, [](float margin) { return margin < 0; })) return true;
  splicer.clear(yield);
  const Splicer::Loop loop = splicer.store(samples, margins.size());
  float from = 0;
  const auto keep_until = [&](float to) {
    splicer.add({.loop = loop,
                 .from = from,
                 .to = to,
                 .duration = to - from,
                 .presence = saturate(to - from)});
  };
  each_sample_round(margins.size(), yield, [&](auto /*before*/, auto i, auto after) {
    const float here = margins[i];
    const float next = margins[after];
    if ((here < 0) == (next < 0)) return;
    const float crossing = static_cast<float>(i) + here / (here - next);
    if (next < 0) keep_until(crossing);
    from = crossing;
  });
  if (margins[0] >= 0) keep_until(loop.length);
  return splicer.play_cut(timing, samples);
}

bool crop(const FrameTiming& timing, bool can_blank, Yield yield, Workspace& workspace,
          Samples& samples) noexcept {
  const std::size_t size = timing.samples;
  const std::span<float> margins = std::span(workspace.levels).first(size);
  if (find_margins(samples, yield, margins)) {
    if (can_blank) darken_outside(margins, yield, samples);
    if (!can_blank && !cut_away(margins, timing, yield, workspace.splicer, samples)) return false;
    each_sample(size, yield, [&](std::size_t i) {
      samples.x[i] = std::min(std::max(samples.x[i], -1.0F), 1.0F);
      samples.y[i] = std::min(std::max(samples.y[i], -1.0F), 1.0F);
    });
  }

  // With no Z to dim it, anything smaller would be a bright dot.
  const float speck = can_blank ? 0.01F : 0.08F;
  return is_wider_than(std::span(samples.x).first(size), speck) ||
         is_wider_than(std::span(samples.y).first(size), speck);
}

}  // namespace animac::effects
