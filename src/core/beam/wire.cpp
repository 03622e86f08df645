#include "core/beam/wire.hpp"

#include <glm/geometric.hpp>

#include "core/beam/spacing.hpp"

namespace animac {
namespace {

// A tour can branch off only between strokes, so it gets a wire in pieces, though none under a
// stride.
constexpr float piece_length = 0.03F;
constexpr float most_pieces = 32;

}  // namespace

void draw_wire(const Solid& solid, const Lens& lens, Visibility& visibility, const DrawStyle& style,
               float stride, Drawing& drawing) noexcept {
  // A bone that has skin but no time for it is drawn down the front of that skin.
  const std::span<const Facet> side = solid.side();
  const float radius = solid.widest < thinnest_skin ? 0 : side[side.size() / 2].from.radius;
  const auto spot = [&](float along) { return lens.project(solid.point({along, radius}, 0)); };

  const auto ramp = [&](float from, float to, float area) {
    drawing.strokes.push_back({Cubic::line(from, to), {radius}, {}, area, 0});
  };

  const Arc arc{{0, radius}, {solid.length, radius}, 0, 0};
  const VisibleSpan whole{0, 0, 1};
  const bool obstructed =
      visibility.select_solid(solid, style.hide, Visibility::SelfOcclusion::ignored);
  for (const VisibleSpan& visible :
       obstructed ? visibility.visible_spans({&arc, 1}) : std::span(&whole, 1)) {
    const float from = visible.from * solid.length;
    const float to = visible.to * solid.length;
    const float seen_length = glm::distance(spot(from), spot(to));
    const float area = seen_length * std::max(wire_width, 2 * radius * solid.scale);
    if (area <= 0) continue;

    const std::size_t first = drawing.strokes.size();
    if (style.tours()) {
      const float pieces =
          std::min(std::ceil(solid.length / std::max(piece_length, stride)), most_pieces);
      const auto there_and_back = [&](int i) {
        return mix(to, from, std::abs(static_cast<float>(i) / pieces - 1));
      };
      for (int i = 0; i < 2 * static_cast<int>(pieces); ++i) {
        ramp(there_and_back(i), there_and_back(i + 1), area / (2 * pieces));
      }
    } else {
      ramp(from, to, area);
    }
    drawing.end_chain(solid, first, StrokeKind::wire);
  }
}

}  // namespace animac
