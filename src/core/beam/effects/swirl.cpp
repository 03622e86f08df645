#include "core/base/hot.hpp"
#include "core/beam/effects/pass.hpp"
#include "core/beam/heading.hpp"

namespace animac::effects {
namespace {

ANIMAC_HOT void swirl(const Pass& pass) noexcept {
  const glm::vec2 centre = pass.centre();
  const float radius = pass["effect.*.radius"];
  const float turns = pass.amount() * pass["effect.*.strength"];
  each_sample(pass.size(), pass.live.yield, [&](std::size_t i) {
    const glm::vec2 at = pass.point(i) - centre;
    const glm::vec2 turn = heading_of(turns * falloff(at, radius));
    pass.set_point(i, centre + turn.x * at + turn.y * glm::vec2(-at.y, at.x));
  });
}

}  // namespace

bool draw_swirl(const Pass& pass) noexcept {
  if (!pass.draw_input()) return false;
  swirl(pass);
  return true;
}

}  // namespace animac::effects
