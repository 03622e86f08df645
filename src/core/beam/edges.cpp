#include "core/beam/edges.hpp"

#include <glm/geometric.hpp>

#include "core/beam/alias_filter.hpp"
#include "core/beam/hot.hpp"

namespace animac {
namespace {

constexpr float least_step = 0.15F;  // a smaller one rings too little to see

// Turns a step of `rise` at `corner` into a ramp about it. Ramps that overlap simply add.
// Past the ramp's end it adds nothing, so it can always take one small vector of samples.
void soften(std::span<float> z, const FrameTiming& timing, float rise, float corner,
            float width) noexcept {
  constexpr auto max_samples = static_cast<int>(gentle_edge);
  const float begins = corner - width / 2;
  const std::size_t first = timing.sample_from(begins);
  const auto before_step = static_cast<int>(timing.sample_from(corner) - first);
  const float late = timing.time_of(first) - begins;
#pragma GCC unroll 1  // unrolled first, it would not be vectorised
  for (int i = 0; i < max_samples; ++i) {
    const float eased = smoothstep((late + static_cast<float>(i)) / width);
    z[first + i] += rise * (i < before_step ? eased : eased - 1);
  }
}

}  // namespace

ANIMAC_HOT void soften_edges(const Drawing& drawing, const FrameTiming& timing,
                             std::span<float> z) noexcept {
  if (drawing.shades_by_speed()) return;
  const float width = mix(gentle_edge, hurried_edge, drawing.haste);
  const auto step = [&](float rise, float corner) {
    if (rise != 0) soften(z, timing, rise, corner, width);
  };
  for (const Chain& chain : drawing.chains) {
    if (chain.size() == 0) continue;
    float level = drawing.slots[chain.nth(0)].level;
    step(level - drawing.jump_level, chain.jump.end());
    const std::ptrdiff_t stride = chain.backward ? -1 : 1;
    const StrokeTiming* const last = &drawing.slots[chain.nth(chain.size() - 1)];
    for (const StrokeTiming* slot = &drawing.slots[chain.nth(0)]; slot != last;
         level = slot->level) {
      slot += stride;
      if (std::abs(slot->level - level) > least_step) [[unlikely]]
        step(slot->level - level, slot->start);
    }
    step(drawing.jump_level - level, drawing.jump_after(chain, timing.length).start);
  }

  for (const LitInterval& interval : drawing.lit_intervals) {
    const auto [on, off] = std::minmax(interval.from, interval.to);
    for (std::size_t i = timing.sample_from(on); i < timing.sample_from(off); ++i)
      z[i] += interval.level;
    soften(z, timing, interval.level, on, quick_edge);
    soften(z, timing, -interval.level, off, quick_edge);
  }
}

ANIMAC_HOT void spread_hops(const Drawing& drawing, const Lens& lens, const FrameTiming& timing,
                            Samples& samples) noexcept {
  if (!drawing.has_hops) return;
  // A hop rings in proportion to its length, and more in a frame too long to be filtered.
  const float samples_in_unit = timing.samples > most_filtered_samples ? 6 : 1.5F;
  for (const Chain& chain : drawing.chains) {
    const Jump& jump = chain.jump;
    if (!is_on_bone(chain.stroke_kind) || jump.from == jump.to) continue;
    const glm::vec2 way = lens.project(jump.to) - lens.project(jump.from);
    const float width = std::min(1.1F + samples_in_unit * glm::length(way), 2.5F);  // samples
    if (jump.move >= width) continue;
    // One near either end of the frame reaches round to the other.
    for (const float lap : {-timing.length, 0.0F, timing.length}) {
      const float start = jump.start + lap;
      const float middle = start + jump.wait + jump.move / 2;
      if (middle < -width || middle > timing.length + width) continue;
      const std::size_t left = timing.sample_from(start);
      const std::size_t arrived = timing.sample_from(jump.end() + lap);
      const std::size_t end = timing.sample_from(middle + width / 2);
      for (std::size_t i = timing.sample_from(middle - width / 2); i < end; ++i) {
        const float time = timing.time_of(i) - middle;
        const float moved = (time + jump.move / 2) / std::max(jump.move, 1e-3F);
        const float traced = i >= arrived ? 1 : i < left ? 0 : smoothstep(moved);
        const float share = smoothstep(time / width + 0.5F) - traced;
        samples.x[i] += share * way.x;
        samples.y[i] += share * way.y;
        samples.depth[i] += share * (jump.to.z - jump.from.z);
      }
    }
  }
}

}  // namespace animac
