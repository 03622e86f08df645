#include "core/beam/art/raster.hpp"

#include <glm/geometric.hpp>

#include "core/base/paced_yield.hpp"
#include "core/beam/art/layout.hpp"

namespace animac {
namespace {

// A raster's lines, which run to and fro. Its x is along them, and its y across.
struct Raster {
  static constexpr int most_lines = 1024;

  // With Z they are as far apart as their samples. They turn outside the picture, in the dark, so
  // that sections which lie side by side show no seam.
  static Raster blanked(const glm::vec2& size, float samples) noexcept {
    constexpr float overscan = 1.5F;  // samples at each end
    constexpr float turn = 2 * overscan + 1;
    const float aspect = size.x / size.y;
    const float fitting = (std::sqrt(turn * turn + 4 * aspect * samples) - turn) / (2 * aspect);
    const int lines = std::clamp(static_cast<int>(fitting), 1, most_lines);
    const float stride = size.x / std::max(samples / static_cast<float>(lines) - turn, 2.0F);
    const glm::vec2 detail(stride, size.y / static_cast<float>(lines));
    return {size, lines, detail, overscan * stride, stride};
  }

  // With no Z they turn inside it, and the turns light its sides in place of the lines' ends. Light
  // parts take the dark parts' samples, and so can show more along a line.
  static Raster always_lit(const glm::vec2& size, float samples, bool interlaced) noexcept {
    const float fitting = 1.1F * std::sqrt(samples * size.y / size.x);
    const int lines = std::max(static_cast<int>(most_lines * saturate(fitting / most_lines)), 1);
    const float stride = size.x / std::max(samples / static_cast<float>(lines), 2.0F);
    const float spacing = size.y / static_cast<float>(lines);
    const float inset = std::min(spacing, size.x) / 4;
    return {size, lines, {stride / 2, spacing * (interlaced ? 0.5F : 0.7F)}, -inset, inset};
  }

  float spacing() const noexcept { return size.y / static_cast<float>(lines); }

  glm::vec2 size;
  int lines;
  glm::vec2 detail;  // the finest that can show
  float overscan;    // how far past each end the lines turn
  float edge;        // the light fades from this far inside the picture's sides to as far outside
};

// Between a raster's axes and its picture's, either way.
glm::vec2 turned(const glm::vec2& v, ScanDirection direction) noexcept {
  return direction == ScanDirection::rows ? v : glm::vec2(v.y, v.x);
}

void trace(const Raster& raster, ScanDirection direction, const ArtLayout& layout, float first_line,
           float samples, Yield yield, Pen& pen) noexcept {
  const auto place = [&](float x, float y) -> Pen::Place {
    const SheetPoint mark = layout.mark({turned({x, y}, direction), 0});
    return {{mark.along, mark.u}, mark.v};
  };
  // Lines along a bent bone are cut into pieces. Too many would use up the frame's strokes.
  const float most_pieces = std::min(samples / static_cast<float>(2 * raster.lines), 12.0F);
  PacedYield paced(yield);
  float x = -raster.size.x / 2 - raster.overscan;
  for (int line = 0; line < raster.lines; ++line, x = -x) {
    const float y = raster.size.y / 2 - (static_cast<float>(line) + first_line) * raster.spacing();
    line == 0 ? pen.move_to(place(x, y)) : pen.line_to(place(x, y));
    pen.line_to(place(-x, y), most_pieces);
    paced.after(100);
  }
}

Surface::Framing framing_of(const Crop& crop, const ArtLayout& layout, float edge,
                            float length) noexcept {
  const glm::vec2 part = crop.high - crop.low;
  const glm::vec2 middle = crop.low + part / 2.0F;
  const glm::vec2 right(part.x / layout.size().x, 0);
  const glm::vec2 up(0, part.y / layout.size().y);
  const glm::vec2 by_along = layout.is_upright() ? up : right;
  return {middle - by_along * (length / 2),
          by_along,
          layout.is_upright() ? right : -up,
          middle.x,
          part.x / 2,
          edge * right.x};
}

// How far apart the lines are on the screen, as a fraction of their spacing.
float line_opening(const Solid& sheet, bool cross_bone) noexcept {
  constexpr float edge_on = 0.15F;
  const Surface& surface = *sheet.surface;
  if (surface.is_backdrop || !surface.ribs.empty() || surface.wring != 0)
    return cross_bone ? 1 : surface.wide;
  const glm::vec2 across =
      surface.wide * glm::vec2(sheet.own_u.x * sheet.u + sheet.own_u.y * sheet.v);
  const glm::vec2 along = sheet.d;
  const float area = std::abs(across.x * along.y - across.y * along.x);
  return std::max(area / std::max(glm::length(cross_bone ? across : along), 1e-3F), edge_on);
}

}  // namespace

void draw_raster(const Rig& rig, const Solid& sheet, Surface& surface, ScanDirection direction,
                 float samples, const DrawStyle& style, const LiveInputs& live, Pen& pen,
                 Drawing& drawing) noexcept {
  constexpr float sharpness = 1.4F;  // texels for each line or sample
  const Artwork& artwork = rig.artwork()[surface.bone];
  const ArtLayout layout(rig, surface.bone, sheet.length);
  const auto video = static_cast<std::size_t>(artwork.video);
  const Texture& picture = video < live.videos.size() && live.videos[video] != nullptr
                               ? *live.videos[video]
                               : *artwork.raster;
  const Crop& crop = rig.bones()[surface.bone].artwork_spec.crop;
  const glm::vec2 size = layout.size();
  const Raster raster =
      style.can_blank ? Raster::blanked(size, samples)
                      : Raster::always_lit(turned(size, direction), samples, style.interlaced);

  const glm::vec2 texels =
      sharpness * size / (crop.high - crop.low) / turned(raster.detail, direction);
  surface.paint = picture.level(texels.x, texels.y);
  surface.framing = framing_of(crop, layout, raster.edge, sheet.length);
  const float first_line = !style.interlaced ? 0.5F : style.between_lines ? 0.75F : 0.25F;
  trace(raster, direction, layout, first_line, samples, style.yield, pen);
  const bool cross_bone = layout.is_upright() == (direction == ScanDirection::rows);
  pen.finish(StrokeKind::raster, raster.spacing() * sheet.scale * line_opening(sheet, cross_bone),
             style.hide, false, drawing);
}

}  // namespace animac
