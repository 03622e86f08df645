#include "beam/wire.hpp"

#include <glm/geometric.hpp>

#include "beam/spacing.hpp"

namespace animac {
namespace {

// A tour can branch off only between strokes, so it gets a wire in pieces.
constexpr float piece_length = 0.03F;
constexpr float most_pieces = 32;

}  // namespace

void draw_wire(const Scene& scene, std::size_t bone, Sight& sight, const Style& style,
               Strokes& strokes) noexcept {
  const Solid& solid = scene.solids()[bone];
  // A bone that has skin but no time for it is drawn down the front of that skin.
  const std::span<const Facet> side = solid.side();
  const float radius = solid.widest < thinnest_skin ? 0 : side[side.size() / 2].from.radius;
  const auto spot = [&](float along) { return scene.lens().project(solid.point({along, radius}, 0)); };

  const auto ramp = [&](float from, float to, float area) {
    strokes.push_back({.kind = Stroke::Kind::skin,
                       .bone = static_cast<std::uint32_t>(bone),
                       .path = {Cubic::line(from, to), Cubic::line(radius, radius), {}},
                       .area = area,
                       .level = solid.brightness});
  };

  const Arc arc{{0, radius}, {solid.length, radius}, 0, 0};
  const Glimpse whole{0, 0, 1};
  const bool obstructed = sight.look_at(bone, style.hide, Sight::Itself::ignored);
  for (const Glimpse& glimpse : obstructed ? sight.glimpses({&arc, 1}) : std::span(&whole, 1)) {
    const float from = glimpse.from * solid.length;
    const float to = glimpse.to * solid.length;
    const float seen_length = glm::distance(spot(from), spot(to));
    const float area = seen_length * std::max(wire_width, 2 * radius * solid.scale);
    if (area <= 0) continue;

    strokes.start_chain();
    if (!style.tours()) {
      ramp(from, to, area);
      continue;
    }
    const float pieces = std::min(std::ceil(seen_length / piece_length), most_pieces);
    const auto there_and_back = [&](int i) {
      return mix(to, from, std::abs(static_cast<float>(i) / pieces - 1));
    };
    for (int i = 0; i < 2 * static_cast<int>(pieces); ++i) {
      ramp(there_and_back(i), there_and_back(i + 1), area / (2 * pieces));
    }
  }
}

}  // namespace animac
