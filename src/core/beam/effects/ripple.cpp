#include "core/base/hot.hpp"
#include "core/beam/effects/pass.hpp"
#include "core/beam/heading.hpp"

namespace animac::effects {
namespace {

ANIMAC_HOT void ripple(const Pass& pass) noexcept {
  const glm::vec2 centre = pass.centre();
  const float count = pass["effect.*.count"];
  const float wavelength = 1 / count;
  const float height = pass.amount() * pass["effect.*.strength"] * wavelength / 4;
  const float phase = pass["effect.*.phase"] / 360;
  const glm::mat2 slant = turn_by(pass.in_radians("effect.*.angle"));
  each_sample(pass.size(), pass.live.yield, [&](std::size_t i) {
    const glm::vec2 from_centre = pass.point(i) - centre;
    const float distance = glm::length(from_centre);
    const float wave = height * heading_of(distance * count - phase).y;
    // It dies away at the centre, where there is no outward direction.
    const glm::vec2 outward = from_centre / (distance + wavelength / 4);
    pass.set_point(i, pass.point(i) + wave * (slant * outward));
    pass.samples.depth[i] += wave;
  });
}

}  // namespace

bool draw_ripple(const Pass& pass) noexcept {
  if (!pass.draw_input()) return false;
  ripple(pass);
  return true;
}

}  // namespace animac::effects
