#include "core/beam/exposure.hpp"

#include "core/base/hot.hpp"
#include "core/base/paced_yield.hpp"
#include "core/beam/skin/surface.hpp"
#include "core/beam/spacing.hpp"

namespace animac {
namespace {

// A figure fades out as it shrinks to a speck, from the size of a line 0.2 long.
constexpr float fading_area = 3.2e-3F;
constexpr float speck_area = 2.5e-4F;

float brightness_of(const Chain& chain, const DrawStyle& style) noexcept {
  return chain.solid->brightness * brightness_of_kind(chain, style.skin, style.outline);
}

// The weight of a bone's area. It gives up its time only when it is nearly dark.
float claim(const Chain& chain, const DrawStyle& style) noexcept {
  return style.has_fixed_spin() ? 1 : std::min(20 * brightness_of(chain, style), 1.0F);
}

bool has_tones(const Drawing& drawing, const DrawStyle& style) noexcept {
  return style.has_tones || std::ranges::any_of(drawing.chains, [&](const Chain& chain) {
           const Surface* surface = chain.solid->surface;
           return chain.stroke_kind == StrokeKind::raster || brightness_of(chain, style) < 1 ||
                  (surface != nullptr &&
                   std::max({surface->colour.r, surface->colour.g, surface->colour.b}) < 1);
         });
}

// A stroke that needs more than its share is dimmed only as far as shading needs: with no Z that
// means hurrying it.
void time_for_oversampling(Drawing& drawing, const DrawStyle& style) noexcept {
  const float factor = drawing.oversampling;
  PacedYield yield(style.yield);
  for (Chain& chain : drawing.chains) {
    for (float* time : {&chain.jump.start, &chain.jump.wait, &chain.jump.move}) *time *= factor;
    const float evenness = chain.stroke_kind == StrokeKind::raster ? 1 : style.evenness;
    for (std::uint32_t i = chain.first; i < chain.end; ++i) {
      StrokeTiming& slot = drawing.slots[i];
      slot = {factor * slot.start, factor * slot.duration, mix(1.0F, slot.level, evenness)};
    }
    yield.after(5 + chain.size());
  }
}

}  // namespace

float brightness_of_kind(const Chain& chain, float skin, float outline) noexcept {
  if (chain.stroke_kind <= StrokeKind::thin_skin) return skin;
  if (chain.stroke_kind == StrokeKind::outline) return outline;
  // A thin bone's one line stands for both.
  const bool has_skin =
      chain.stroke_kind == StrokeKind::wire && chain.solid->widest >= thinnest_skin;
  return has_skin ? std::max(skin, outline) : 1;
}

ANIMAC_HOT bool expose(Drawing& drawing, const DrawStyle& style, float frame_samples) noexcept {
  const Stroke* const strokes = drawing.strokes.begin();
  PacedYield yield(style.yield);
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
    yield.after(8 + chain.size());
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
  const auto wanted_by = [&](const Stroke& stroke, float due) {
    return std::max(due - speedup * stroke.min_samples, 0.0F);
  };
  float wanted = 0;
  for (const Chain& chain : drawing.chains) {
    const float per_area = due_per_area(chain);
    float chain_wanted = 0;
    for (const Stroke& stroke : std::span(strokes + chain.first, chain.size())) {
      chain_wanted += wanted_by(stroke, per_area * stroke.area);
      yield.after(1);
    }
    wanted += chain_wanted;
    yield.after(8);
  }
  const float granted = (stroke_samples - speedup * least) / wanted;

  const float fade = saturate((area - speck_area) / (fading_area - speck_area));
  const float brightness = style.brightness * fade;
  drawing.jump_level = style.flyback * brightness;
  drawing.oversampling =
      style.oversampling > 1 && has_tones(drawing, style) ? style.oversampling : 1;
  StrokeTiming* const slots = drawing.slots.data();
  const Jump& opening = drawing.chains[0].jump;
  float time = -jump_speedup * (opening.move / 2 + opening.wait);
  for (Chain& chain : drawing.chains) {
    chain.jump = {chain.jump.from, chain.jump.to, time, jump_speedup * chain.jump.wait,
                  jump_speedup * chain.jump.move};
    const float start = chain.jump.end();
    const float per_area = due_per_area(chain);
    const float level = drawing.shades_by_speed() ? 1 : brightness * brightness_of(chain, style);
    float elapsed = 0;  // kept small, so that rounding does not build up over a long frame
    const std::ptrdiff_t stride = chain.backward ? -1 : 1;
    std::ptrdiff_t i = chain.nth(0);
    for (std::uint32_t left = chain.size(); left > 0; --left, i += stride) {
      const float due = per_area * strokes[i].area;
      const float duration =
          speedup * strokes[i].min_samples + granted * wanted_by(strokes[i], due) + 1e-5F;
      slots[i] = {start + elapsed, duration, level * (due < duration ? due : duration) / duration};
      elapsed += duration;
      yield.after(2);
    }
    yield.after(12);
    time = start + elapsed;
  }
  if (drawing.shades_by_speed()) time_for_oversampling(drawing, style);
  return true;
}

}  // namespace animac
