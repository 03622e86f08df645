#include "core/beam/effects/pass.hpp"

namespace animac::effects {

// Up to a strength of 1 no line crosses another, so what was hidden stays covered.
bool draw_bulge(const Pass& pass) noexcept {
  if (!pass.draw_input()) return false;
  const glm::vec2 centre = pass.centre();
  const float radius = pass["effect.*.radius"];
  const float swelling = std::exp2(pass.amount() * pass["effect.*.strength"]) - 1;
  for (std::size_t i = 0; i < pass.size(); ++i) {
    const glm::vec2 from_centre = pass.point(i) - centre;
    pass.set_point(i, pass.point(i) + from_centre * (swelling * falloff(from_centre, radius)));
  }
  return true;
}

}  // namespace animac::effects
