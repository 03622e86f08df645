#include "core/beam/effects/pass.hpp"

namespace animac::effects {

bool draw_swirl(const Pass& pass) noexcept {
  if (!pass.draw_input()) return false;
  const glm::vec2 centre = pass.centre();
  const float radius = pass["effect.*.radius"];
  const float angle = two_pi * pass.amount() * pass["effect.*.strength"];
  for (std::size_t i = 0; i < pass.size(); ++i) {
    const glm::vec2 from_centre = pass.point(i) - centre;
    pass.set_point(i, centre + turn_by(angle * falloff(from_centre, radius)) * from_centre);
  }
  return true;
}

}  // namespace animac::effects
