#include "core/beam/art/raster.hpp"

#include <glm/geometric.hpp>

#include "core/beam/art/layout.hpp"

namespace animac {
namespace {

Pen::Place place_at(const ArtLayout& layout, float x, float y) noexcept {
  const SheetPoint mark = layout.mark({x, y, 0});
  return {{mark.along, mark.u}, mark.v};
}

// A raster's lines, as far apart as its samples. They run to and fro, and turn outside the picture,
// so that sections which lie side by side show no seam.
struct Raster {
  static constexpr float overscan = 1.5F;  // samples at each end

  Raster(const glm::vec2& picture, float samples) noexcept : size(picture) {
    constexpr float turn = 2 * overscan + 1;
    const float aspect = size.x / size.y;
    const float fitting = (std::sqrt(turn * turn + 4 * aspect * samples) - turn) / (2 * aspect);
    lines = std::clamp(static_cast<int>(fitting), 1, 1024);
    spacing = size.y / static_cast<float>(lines);
    stride = size.x / std::max(samples / static_cast<float>(lines) - turn, 2.0F);
  }

  void trace(const ArtLayout& layout, float first_line, Pen& pen) const noexcept {
    float x = -size.x / 2 - overscan * stride;
    for (int line = 0; line < lines; ++line, x = -x) {
      const float y = size.y / 2 - (static_cast<float>(line) + first_line) * spacing;
      const Pen::Place start = place_at(layout, x, y);
      line == 0 ? pen.move_to(start) : pen.line_to(start);
      pen.line_to(place_at(layout, -x, y));
    }
  }

  glm::vec2 size;
  int lines;
  float spacing, stride;
};

Surface::Framing framing_of(const Crop& crop, const Raster& raster, bool is_upright,
                            float length) noexcept {
  const glm::vec2 part = crop.high - crop.low;
  const glm::vec2 middle = crop.low + part / 2.0F;
  const glm::vec2 right(part.x / raster.size.x, 0);
  const glm::vec2 up(0, part.y / raster.size.y);
  const glm::vec2 by_along = is_upright ? up : right;
  return {
      middle - by_along * (length / 2), by_along, is_upright ? right : -up, middle.x, part.x / 2,
      raster.stride * right.x};
}

// How far apart the lines are on the screen, as a fraction of their spacing.
float line_opening(const Solid& sheet, bool is_upright) noexcept {
  constexpr float edge_on = 0.15F;
  const Surface& surface = *sheet.surface;
  if (surface.is_backdrop || !surface.ribs.empty() || surface.wring != 0)
    return is_upright ? 1 : surface.wide;
  const glm::vec2 across =
      surface.wide * glm::vec2(sheet.own_u.x * sheet.u + sheet.own_u.y * sheet.v);
  const glm::vec2 along = sheet.d;
  const float area = std::abs(across.x * along.y - across.y * along.x);
  return std::max(area / std::max(glm::length(is_upright ? across : along), 1e-3F), edge_on);
}

}  // namespace

void draw_raster(const Rig& rig, const Solid& sheet, Surface& surface, float samples,
                 const DrawStyle& style, const LiveInputs& live, Pen& pen,
                 Drawing& drawing) noexcept {
  constexpr float sharpness = 1.4F;  // texels for each line or sample
  const Artwork& artwork = rig.artwork()[surface.bone];
  const ArtLayout layout(rig, surface.bone, sheet.length);
  const auto video = static_cast<std::size_t>(artwork.video);
  const Texture& picture = video < live.videos.size() && live.videos[video] != nullptr
                               ? *live.videos[video]
                               : *artwork.raster;
  const Crop& crop = rig.bones()[surface.bone].artwork_spec.crop;
  const Raster raster(layout.size(), samples);
  const glm::vec2 whole = sharpness * raster.size / (crop.high - crop.low);
  surface.paint = picture.level(whole.x / raster.stride, whole.y / raster.spacing);
  surface.framing = framing_of(crop, raster, layout.is_upright(), sheet.length);
  raster.trace(layout, !style.interlaced ? 0.5F : style.between_lines ? 0.75F : 0.25F, pen);
  pen.finish(StrokeKind::raster,
             raster.spacing * sheet.scale * line_opening(sheet, layout.is_upright()), style.hide,
             false, drawing);
}

}  // namespace animac
