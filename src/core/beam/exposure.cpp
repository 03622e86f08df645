#include "core/beam/exposure.hpp"

#include "core/beam/hot.hpp"

namespace animac {
namespace {

// A figure fades out as it shrinks to a speck, from the size of a line 0.2 long.
constexpr float fading_area = 3.2e-3F;
constexpr float speck_area = 2.5e-4F;

float brightness_of(const Chain& chain, const DrawStyle& style) noexcept {
  return chain.solid->brightness * (chain.stroke_kind <= StrokeKind::thin_skin ? style.skin
                                    : chain.stroke_kind == StrokeKind::outline ? style.outline
                                                                               : 1);
}

// The weight of a bone's area. With no Z, time is the only way to dim it. With Z, it gives up its
// time only when it is nearly dark.
float claim(const Chain& chain, const DrawStyle& style) noexcept {
  const float brightness = brightness_of(chain, style);
  if (style.has_fixed_spin()) return 1;
  return style.can_blank ? std::min(20 * brightness, 1.0F) : brightness;
}

}  // namespace

ANIMAC_HOT bool expose(Drawing& drawing, const DrawStyle& style, float frame_samples) noexcept {
  const Stroke* const strokes = drawing.strokes.begin();
  float area = 0;
  float least = 0;
  float jumps = 0;
  for (const Chain& chain : drawing.chains) {
    float chain_area = 0;
    float chain_least = 0;
    for (std::uint32_t i = chain.first; i < chain.end; ++i) {
      chain_area += strokes[i].area;
      chain_least += strokes[i].min_samples;
    }
    area += claim(chain, style) * chain_area;
    least += chain_least;
    jumps += chain.jump.move + 2 * chain.jump.wait;
  }
  if (!(area > speck_area)) return false;

  // Each stroke gets its minimum time. What remains goes to those whose share is more than that. If
  // even the minimum is too much, all are sped up equally and the picture softens. Jumps are sped
  // up last, when a ghost of them is better than a dark screen.
  const float jump_speedup = std::min(0.75F * frame_samples / std::max(jumps, 1.0F), 1.0F);
  const float stroke_samples = frame_samples - jump_speedup * jumps;
  const float speedup =
      std::min((stroke_samples - 0.1F * frame_samples) / std::max(least, 1.0F), 1.0F);
  const auto due_per_area = [&](const Chain& c) { return claim(c, style) * frame_samples / area; };
  StrokeTiming* const slots = drawing.slots.data();
  float wanted = 0;
  for (const Chain& chain : drawing.chains) {
    const float per_area = due_per_area(chain);
    float chain_wanted = 0;
    for (std::uint32_t i = chain.first; i < chain.end; ++i) {
      const float beyond = per_area * strokes[i].area - speedup * strokes[i].min_samples;
      chain_wanted += slots[i].duration = positive_part(beyond);
    }
    wanted += chain_wanted;
  }
  const float granted = (stroke_samples - speedup * least) / wanted;

  const float fade = saturate((area - speck_area) / (fading_area - speck_area));
  const float brightness = style.brightness * fade;
  drawing.jump_level = style.flyback * brightness;
  const Jump& opening = drawing.chains[0].jump;
  float time = -jump_speedup * (opening.move / 2 + opening.wait);
  for (Chain& chain : drawing.chains) {
    chain.jump = {chain.jump.from, chain.jump.to, time, jump_speedup * chain.jump.wait,
                  jump_speedup * chain.jump.move};
    const float start = chain.jump.end();
    const float per_area = due_per_area(chain);
    const float level = brightness * brightness_of(chain, style);
    float elapsed = 0;  // kept small, so that rounding does not build up over a long frame
    for (std::uint32_t n = 0; n < chain.size(); ++n) {
      const std::uint32_t i = chain.nth(n);
      const float duration = speedup * strokes[i].min_samples + granted * slots[i].duration + 1e-5F;
      const float due = per_area * strokes[i].area;
      slots[i] = {start + elapsed, duration, level * (due < duration ? due : duration) / duration};
      elapsed += duration;
    }
    time = start + elapsed;
  }
  return true;
}

}  // namespace animac
