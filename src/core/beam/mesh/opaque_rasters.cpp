#include "core/beam/mesh/opaque_rasters.hpp"

#include "core/beam/art/layout.hpp"
#include "core/beam/skin/surface.hpp"

namespace animac {
namespace {

constexpr int strips_in_bend = 32;

// A photograph reaches its edges. A logo or a title stands on black, and its frame should not show.
bool fills_frame(const Texture& picture) {
  const Texture::Level level = picture.level(32, 32);
  int border = 0;
  int lit = 0;
  for (int row = 0; row < level.height; ++row) {
    for (int column = 0; column < level.width; ++column) {
      if (row > 0 && row + 1 < level.height && column > 0 && column + 1 < level.width) continue;
      ++border;
      lit += level.texels[row * level.pitch() + column] != 0 ? 1 : 0;
    }
  }
  return 4 * lit > 3 * border;
}

}  // namespace

OpaqueRasters::OpaqueRasters(const Rig& rig) : rig_(rig) {
  std::size_t sheet = 0;
  for (const Artwork& artwork : rig.artwork()) {
    if (artwork.raster) cards_.push_back({sheet, fills_frame(*artwork.raster)});
    if (carries(artwork)) ++sheet;
  }
}

std::size_t OpaqueRasters::max_packs() const noexcept {
  return cards_.size() * packs_for(std::size_t{2} * (strips_in_bend + 2));
}

void OpaqueRasters::add_to(TriangleGrid& grid, const Values& values, std::span<const Solid> sheets,
                           const Lens& lens) const noexcept {
  for (const Card& card : cards_) {
    const Solid& sheet = sheets[card.sheet];
    if (!sheet.on_screen() || sheet.surface->is_backdrop) continue;
    const Surface& surface = *sheet.surface;
    const auto opacity = as_choice<Opacity>(values[param_id("bone.*.opaque", surface.bone)]);
    if (opacity == Opacity::off || (opacity == Opacity::automatic && !card.fills_frame)) continue;

    const float half = ArtLayout(rig_, surface.bone, sheet.length).half_breadth().x;
    const int strips = surface.ribs.empty() && surface.wring == 0 ? 1 : strips_in_bend;
    const auto corner = [&](int strip, float across) {
      return sheet.point(
          {sheet.length * static_cast<float>(strip) / static_cast<float>(strips), across}, 0);
    };
    const auto bone = static_cast<std::uint32_t>(surface.bone);
    for (int i = 0; i < strips; ++i) {
      const glm::vec3 from = corner(i, -half);
      const glm::vec3 to = corner(i + 1, half);
      grid.add_clipped({from, corner(i, half), to}, lens, bone);
      grid.add_clipped({from, to, corner(i + 1, -half)}, lens, bone);
    }
  }
}

}  // namespace animac
