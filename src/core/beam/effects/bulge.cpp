#include "core/base/hot.hpp"
#include "core/beam/effects/pass.hpp"

namespace animac::effects {
namespace {

// Up to a strength of 1 no line crosses another, so what was hidden stays covered.
ANIMAC_HOT void bulge(const Pass& pass) noexcept {
  const glm::vec2 centre = pass.centre();
  const float radius = pass["effect.*.radius"];
  const float swelling = std::exp2(pass.amount() * pass["effect.*.strength"]) - 1;
  each_sample(pass.size(), pass.live.yield, [&](std::size_t i) {
    const glm::vec2 from_centre = pass.point(i) - centre;
    pass.set_point(i, pass.point(i) + from_centre * (swelling * falloff(from_centre, radius)));
  });
}

}  // namespace

bool draw_bulge(const Pass& pass) noexcept {
  if (!pass.draw_input()) return false;
  bulge(pass);
  return true;
}

}  // namespace animac::effects
