#include "beam/edges.hpp"

namespace animac {
namespace {

constexpr float least_step = 0.15F;  // a smaller one rings too little to see

// Z changes this far inside a chain, as a share of the jump's wait, so that it is dark before the
// beam moves.
float inset(const Jump& jump) noexcept { return 0.75F * std::min(jump.wait, 1.0F); }

// Turns a step of `rise` at `corner` into a ramp about `centre`. Ramps that overlap simply add.
void soften(std::span<float> z, const FrameTiming& timing, float rise, float corner, float centre,
            float width) noexcept {
  const float begins = centre - width / 2;
  const std::size_t stepped = timing.sample_from(corner);
  const std::size_t end = timing.sample_from(begins + width);
  for (std::size_t i = timing.sample_from(begins); i < end; ++i) {
    const float eased = smoothstep((timing.time_of(i) - begins) / width);
    z[i] += rise * (i < stepped ? eased : eased - 1);
  }
}

}  // namespace

void soften_edges(const Drawing& drawing, const FrameTiming& timing, std::span<float> z) noexcept {
  const auto step = [&](float rise, float corner, float shift) {
    if (rise != 0) soften(z, timing, rise, corner, corner + shift, gentle_edge);
  };
  for (const Chain& chain : drawing.chains) {
    if (chain.size() == 0) continue;
    float level = drawing.slots[chain.nth(0)].level;
    step(level - drawing.jump_level, chain.jump.end(), inset(chain.jump));
    for (std::uint32_t n = 1; n < chain.size(); ++n) {
      const Slot& slot = drawing.slots[chain.nth(n)];
      if (std::abs(slot.level - level) > least_step) step(slot.level - level, slot.start, 0);
      level = slot.level;
    }
    const Jump next = drawing.jump_after(chain, timing.length);
    step(drawing.jump_level - level, next.start, -inset(next));
  }

  for (const Flash& flash : drawing.flashes) {
    const auto [on, off] = std::minmax(flash.from, flash.to);
    for (std::size_t i = timing.sample_from(on); i < timing.sample_from(off); ++i)
      z[i] += flash.level;
    soften(z, timing, flash.level, on, on, quick_edge);
    soften(z, timing, -flash.level, off, off, quick_edge);
  }
}

}  // namespace animac
