#include "core/beam/art/sheet.hpp"

#include "core/beam/art/current_lines.hpp"
#include "core/beam/art/deformer.hpp"
#include "core/beam/art/raster.hpp"
#include "core/beam/spacing.hpp"

namespace animac {
namespace {

Pen::Place place_of(const SheetPoint& mark) noexcept { return {{mark.along, mark.u}, mark.v}; }

void trace_lines(const LineArt& art, const ArtLayout& layout, const Deformer& deformer,
                 float samples, Pen& pen) noexcept {
  // Far beyond the screen's size most of it is clipped, so it need get no simpler.
  constexpr float largest = 2.5F;
  const LineArt::Level& level =
      art.levels[art.level_for(samples, std::min(layout.scale(), largest))];
  const auto place = [&](std::uint32_t i) { return place_of(deformer.mark(level, i)); };
  std::uint32_t next = 0;
  for (const std::uint32_t end : level.ends) {
    pen.move_to(place(next));
    while (++next < end) pen.line_to(place(next));
  }
}

}  // namespace

void draw_sheet(const Rig& rig, const Solid& sheet, Surface& surface, float samples,
                const DrawStyle& style, const FrameContext& now, Pen& pen,
                Drawing& drawing) noexcept {
  if (!sheet.on_screen() || sheet.brightness == 0 || sheet.length < 1e-4F) return;
  const Artwork& artwork = rig.artwork()[surface.bone];
  const ArtLayout layout(rig, surface.bone, sheet.length);
  pen.start(sheet);
  if (artwork.lines) {
    const Deformer deformer(rig, surface.bone, layout, now.values, now.scene);
    trace_lines(current_lines(artwork, now.live), layout, deformer, samples, pen);
    return pen.finish(StrokeKind::art, wire_width, style.hide, false, drawing);
  }
  draw_raster(rig, sheet, surface, samples, style, now.live, pen, drawing);
}

}  // namespace animac
