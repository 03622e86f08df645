#include "core/beam/artwork_fixture.hpp"

#include <algorithm>
#include <span>

#include <cmath>

namespace animac::test {

std::shared_ptr<const Texture> painted(Texture::Use use, const Painter& painter) {
  constexpr int side = 256;
  Image image{side, side, {}};
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      const glm::dvec3 colour = 65535.0 * painter((column + 0.5) / side, 1 - (row + 0.5) / side);
      for (const double part : {colour.r, colour.g, colour.b, 65535.0})
        image.rgba.push_back(static_cast<std::uint16_t>(std::lround(part)));
    }
  }
  return std::make_shared<Texture>(image, use);
}

Rig pillar(const Settings& settings, const Artwork& artwork) {
  Rig rig = with(Rig({{"a"}}), {{"navel.y", -0.6}, {"bone.a.length", 1.2}, {"bone.a.r", 0.3}});
  rig.set_artwork(0, artwork);
  return with(rig, settings);
}

Trace lit_spots(BeamFixture& fixture, const Values& values) {
  const Samples& drawn = fixture.samples(values);
  Trace spots;
  // Z's soft edges reach a little way into each jump.
  for (std::size_t i = 2; i + 2 < fixture.length(values); ++i) {
    if (std::ranges::min(std::span(drawn.z).subspan(i - 2, 5)) > 0)
      spots.push_back({drawn.x[i], drawn.y[i], drawn.z[i], drawn.depth[i]});
  }
  return spots;
}

Trace lit_spots(const Rig& rig) {
  BeamFixture fixture(rig);
  return lit_spots(fixture, rig.rest());
}

double light_near(const Trace& trace, double x, double y, double half_side) {
  // Soft sides, so that it matters little where the lines fall.
  const auto weight = [half_side](double away) {
    return std::max(1 - std::abs(away) / (2 * half_side), 0.0);
  };
  double sum = 0;
  for (const BeamPoint& spot : trace) sum += spot.light * weight(spot.x - x) * weight(spot.y - y);
  return sum / static_cast<double>(trace.size());
}

}  // namespace animac::test
