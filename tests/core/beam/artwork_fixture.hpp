#pragma once

#include <functional>
#include <glm/vec3.hpp>
#include <memory>

#include "core/beam/beam_fixture.hpp"

namespace animac::test {

// From x and y, in fractions of the picture from its bottom left, to red, green and blue.
using Painter = std::function<glm::dvec3(double, double)>;

std::shared_ptr<const Texture> painted(Texture::Use use, const Painter& painter);

// One upright bone, `a`, through the middle of the screen: 1.2 long, with a radius of 0.3.
Rig pillar(const Settings& settings, const Artwork& artwork = {});

// The samples of one frame that have some light, as they leave the beam.
Trace lit_spots(BeamFixture& fixture, const Values& values);
Trace lit_spots(const Rig& rig);

// The light within a square round a place.
double light_near(const Trace& trace, double x, double y, double half_side = 0.06);

}  // namespace animac::test
