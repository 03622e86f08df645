#include "core/beam/edges.hpp"

#include "core/beam/hot.hpp"

namespace animac {
namespace {

constexpr float least_step = 0.15F;  // a smaller one rings too little to see

// Z changes this far inside a chain, as a fraction of the jump's wait, so that it is dark before
// the beam moves.
float inset(const Jump& jump) noexcept { return 0.75F * std::min(jump.wait, 1.0F); }

// Turns a step of `rise` at `corner` into a ramp about `centre`. Ramps that overlap simply add.
// Past the ramp's end it adds nothing, so it can always take one small vector of samples.
void soften(std::span<float> z, const FrameTiming& timing, float rise, float corner, float centre,
            float width) noexcept {
  constexpr auto max_samples = static_cast<int>(gentle_edge);
  const float begins = centre - width / 2;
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
  const auto step = [&](float rise, float corner, float shift) {
    if (rise != 0) soften(z, timing, rise, corner, corner + shift, gentle_edge);
  };
  for (const Chain& chain : drawing.chains) {
    if (chain.size() == 0) continue;
    float level = drawing.slots[chain.nth(0)].level;
    step(level - drawing.jump_level, chain.jump.end(), inset(chain.jump));
    const std::ptrdiff_t stride = chain.backward ? -1 : 1;
    const StrokeTiming* const last = &drawing.slots[chain.nth(chain.size() - 1)];
    for (const StrokeTiming* slot = &drawing.slots[chain.nth(0)]; slot != last;
         level = slot->level) {
      slot += stride;
      if (std::abs(slot->level - level) > least_step) [[unlikely]]
        step(slot->level - level, slot->start, 0);
    }
    const Jump next = drawing.jump_after(chain, timing.length);
    step(drawing.jump_level - level, next.start, -inset(next));
  }

  for (const LitInterval& interval : drawing.lit_intervals) {
    const auto [on, off] = std::minmax(interval.from, interval.to);
    for (std::size_t i = timing.sample_from(on); i < timing.sample_from(off); ++i)
      z[i] += interval.level;
    soften(z, timing, interval.level, on, on, quick_edge);
    soften(z, timing, -interval.level, off, off, quick_edge);
  }
}

}  // namespace animac
