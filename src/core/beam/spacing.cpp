#include "core/beam/spacing.hpp"

#include "core/base/maths.hpp"
#include "core/base/paced_yield.hpp"
#include "core/beam/skin/surface.hpp"

namespace animac {
namespace {

constexpr float finest_spacing = 0.009F;

// Only one cap can face the eye.
float outline_to_draw(const Solid& solid) noexcept {
  return solid.side_length + std::max(solid.facets.front().length, solid.facets.back().length);
}

// How much of a bone to budget for: less as it leaves the screen or thins to a line. It must be
// continuous, or every line of the figure would jump.
float presence(const Solid& solid) noexcept {
  constexpr float least = 0.25F;  // bounds the lines that are laid out only to be cut away
  constexpr float wings = 0.5F;
  float share = saturate(solid.widest / (3 * thinnest_skin));
  float nearness = saturate(solid.widest / thinnest_skin);
  for (const int axis : {0, 1}) {
    const float low = solid.box.low[axis];
    const float high = solid.box.high[axis];
    const float outside = std::max(high - 1 - wings, 0.0F) + std::max(-1 - wings - low, 0.0F);
    share *= 1 - saturate(outside / std::max(high - low, wings));
    nearness *= 1 - saturate((std::max(low, -high) - 1) / wings);
  }
  return nearness * std::max(share, least);
}

}  // namespace

float line_spacing(std::span<const Solid> solids, const DrawStyle& style,
                   float frame_samples) noexcept {
  float outline = 0;
  float overhead = 0;
  PacedYield yield(style.yield);
  for (const Solid& solid : solids) {
    yield.after(12);
    if (!solid.exists) continue;
    const float length = presence(solid) * outline_to_draw(solid);
    outline += length;
    overhead += overhead_samples * saturate(length / finest_spacing);
  }
  if (style.turns > 0) return std::max(outline / (style.turns * (style.spin ? 1.0F : 2.0F)), 1e-4F);

  // A line gets `quickest + leisure / spacing` samples: spare time goes partly to more lines and
  // partly to a slower, cleaner beam. That is a quadratic in the spacing.
  constexpr float quickest = 3.7F;
  constexpr float leisure = 0.045F;
  constexpr float lines_in_turn = 1.7F;  // by their cost
  const float usual = frame_samples / style.slow;
  const float samples = std::max(usual - overhead, 0.5F * usual);
  const float pace = outline * (style.spin ? lines_in_turn : 1) / samples;
  const float half = pace * quickest / 2;
  return std::max(half + std::sqrt(half * half + pace * leisure), finest_spacing) / style.slow;
}

float sample_stride(std::span<const Solid> solids, float spacing, float frame_samples) noexcept {
  constexpr float middle_speed = 1.3F;  // of the mean, less what the usual pose hides
  float area = 0;
  for (const Solid& solid : solids) {
    if (solid.exists) area += presence(solid) * solid.side_length * 2 * solid.widest;
  }
  return std::max(middle_speed * area / (spacing * frame_samples), 1e-4F);
}

bool is_wire(const Solid& solid, float spacing) noexcept {
  // Lines that are far apart, and shorter than that, read as a scribble and not as skin.
  constexpr float sparse = 0.025F;
  const float thinnest =
      std::clamp(spacing - sparse, thinnest_skin, std::max(spacing / 2, thinnest_skin));
  return solid.widest < thinnest || outline_to_draw(solid) < 1.5F * spacing;
}

bool is_thin(const Solid& solid, const DrawStyle& style, float spacing) noexcept {
  constexpr float merging = 0.01F;  // rings this close are seen as a surface, however short
  const Surface* surface = solid.surface;
  const bool needs_rings =
      style.turns > 0 || style.spin ||
      (surface != nullptr && (surface->relief > 0 || surface->paint.texels != nullptr));
  return !needs_rings && solid.widest < std::min(2.6F * (spacing - merging), 1.5F * spacing);
}

}  // namespace animac
