#include "core/beam/effects/crop.hpp"

#include <utility>

#include "core/beam/trace.hpp"

namespace animac::effects {
namespace {

// Z also dips beside a sample that is off the screen, so that the card's filter does not carry
// light to where the beam stands at the edge.
void darken_outside(std::span<const float> margins, Samples& samples) noexcept {
  const auto shown = [&](std::size_t i) {
    return saturate(margins[i] / (dark_edge - screen_edge));
  };
  float before = shown(margins.size() - 1);
  float here = shown(0);
  for (std::size_t i = 0; i < margins.size(); ++i) {
    const float after = shown(i + 1 < margins.size() ? i + 1 : 0);
    samples.z[i] *= std::min(here, (before + after) / 2);
    before = std::exchange(here, after);
  }
}

// Clamps one axis to the screen, and returns how much of it is covered.
float clamp_to_screen(std::span<float> axis) noexcept {
  float low = 1;
  float high = -1;
  for (float& place : axis) {
    place = std::min(std::max(place, -1.0F), 1.0F);
    low = std::min(low, place);
    high = std::max(high, place);
  }
  return high - low;
}

}  // namespace

bool cut_away(std::span<const float> margins, const FrameTiming& timing, Splicer& splicer,
              Samples& samples) noexcept {
  if (std::ranges::none_of(margins, [](float margin) { return margin < 0; })) return true;
  splicer.clear();
  const Splicer::Loop loop = splicer.store(samples, margins.size());
  float from = 0;
  const auto keep_until = [&](float to) {
    splicer.add({.loop = loop,
                 .from = from,
                 .to = to,
                 .duration = to - from,
                 .presence = saturate(to - from)});
  };
  for (std::size_t i = 0; i < margins.size(); ++i) {
    const float here = margins[i];
    const float next = margins[i + 1 < margins.size() ? i + 1 : 0];
    if ((here < 0) == (next < 0)) continue;
    const float crossing = static_cast<float>(i) + here / (here - next);
    if (next < 0) keep_until(crossing);
    from = crossing;
  }
  if (margins[0] >= 0) keep_until(loop.length);
  return splicer.play_cut(timing, samples);
}

bool crop(const FrameTiming& timing, bool can_blank, Workspace& workspace,
          Samples& samples) noexcept {
  const std::size_t size = timing.samples;
  const std::span<float> margins = std::span(workspace.levels).first(size);
  bool leaves_screen = false;
  for (std::size_t i = 0; i < size; ++i) {
    margins[i] = dark_edge - std::max(std::abs(samples.x[i]), std::abs(samples.y[i]));
    leaves_screen |= margins[i] < dark_edge - screen_edge;
  }
  if (leaves_screen && can_blank) darken_outside(margins, samples);
  if (leaves_screen && !can_blank && !cut_away(margins, timing, workspace.splicer, samples))
    return false;

  // With no Z to dim it, anything smaller would be a bright dot.
  const float speck = can_blank ? 0.01F : 0.08F;
  const float width = clamp_to_screen(std::span(samples.x).first(size));
  const float height = clamp_to_screen(std::span(samples.y).first(size));
  return std::max(width, height) > speck;
}

}  // namespace animac::effects
