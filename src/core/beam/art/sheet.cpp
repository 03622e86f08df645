#include "core/beam/art/sheet.hpp"

#include "core/base/paced_yield.hpp"
#include "core/beam/art/current_lines.hpp"
#include "core/beam/art/deformer.hpp"
#include "core/beam/art/raster.hpp"
#include "core/beam/spacing.hpp"

namespace animac {
namespace {

Pen::Place place_of(const SheetPoint& mark) noexcept { return {{mark.along, mark.u}, mark.v}; }

void trace_lines(const LineArt& art, const ArtLayout& layout, const Deformer& deformer,
                 float samples, Yield yield, Pen& pen) noexcept {
  // Far beyond the screen's size most of it is clipped, so it need get no simpler.
  constexpr float largest = 2.5F;
  const LineArt::Level& level =
      art.levels[art.level_for(samples, std::min(layout.scale(), largest))];
  PacedYield paced(yield);
  const auto place = [&](std::uint32_t i) {
    paced.after(40 + 2 * level.shifts.size());
    return place_of(deformer.mark(level, i));
  };
  std::uint32_t next = 0;
  for (const std::uint32_t end : level.ends) {
    pen.move_to(place(next));
    while (++next < end) pen.line_to(place(next));
  }
}

}  // namespace

// A video's best direction could change from frame to frame, so it keeps to rows.
SheetDrawer::SheetDrawer(const Rig& rig, bool can_blank)
    : rig_(rig), directions_(rig.bones().size(), ScanDirection::rows) {
  for (std::size_t bone = 0; bone < directions_.size(); ++bone) {
    const Artwork& artwork = rig.artwork()[bone];
    if (!can_blank && artwork.raster && artwork.video == Artwork::still)
      directions_[bone] = best_scan_direction(*artwork.raster, rig.bones()[bone].artwork_spec.crop);
  }
}

void SheetDrawer::draw(const Solid& sheet, Surface& surface, float samples, const DrawStyle& style,
                       const FrameContext& now, Pen& pen, Drawing& drawing) const noexcept {
  if (!sheet.on_screen() || sheet.brightness == 0 || sheet.length < 1e-4F) return;
  const Artwork& artwork = rig_.artwork()[surface.bone];
  const ArtLayout layout(rig_, surface.bone, sheet.length);
  style.yield();
  pen.start(sheet);
  if (artwork.lines) {
    const Deformer deformer(rig_, surface.bone, layout, now.values, now.scene);
    trace_lines(current_lines(artwork, now.live), layout, deformer, samples, style.yield, pen);
    return pen.finish(StrokeKind::art, wire_width, style.hide, false, drawing);
  }
  draw_raster(rig_, sheet, surface, directions_[surface.bone], samples, style, now.live, pen,
              drawing);
}

}  // namespace animac
