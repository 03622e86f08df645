#include "core/beam/effects/pass.hpp"

namespace animac::effects {

bool draw_ripple(const Pass& pass) noexcept {
  if (!pass.draw_input()) return false;
  const glm::vec2 centre = pass.centre();
  const float wavelength = 1 / pass["effect.*.count"];
  const float height = pass.amount() * pass["effect.*.strength"] * wavelength / 4;
  const float phase = pass.in_radians("effect.*.phase");
  const glm::mat2 slant = turn_by(pass.in_radians("effect.*.angle"));
  for (std::size_t i = 0; i < pass.size(); ++i) {
    const glm::vec2 from_centre = pass.point(i) - centre;
    const float distance = glm::length(from_centre);
    const float wave = height * std::sin(two_pi * distance / wavelength - phase);
    // It dies away at the centre, where there is no outward direction.
    const glm::vec2 outward = from_centre / (distance + wavelength / 4);
    pass.set_point(i, pass.point(i) + wave * (slant * outward));
    pass.samples.depth[i] += wave;
  }
  return true;
}

}  // namespace animac::effects
