#include "core/beam/effects/pass.hpp"

namespace animac::effects {

// A drawing is one cycle of the note, so a circle that it goes round once is a sine at the note's
// pitch. A count between two harmonics blends them, which keeps the drawing closed.
bool draw_wobble(const Pass& pass) noexcept {
  if (!pass.draw_input()) return false;
  const float count = std::min(pass["effect.*.count"], std::max(pass.timing.length / 4, 1.0F));
  const float lower = std::floor(count);
  const float radius = 0.25F * pass.amount() * pass["effect.*.strength"];
  for (const float harmonic : {lower, lower + 1}) {
    const float weight = 1 - std::abs(count - harmonic);
    if (weight == 0) continue;
    const double step = 2 * std::numbers::pi * harmonic / pass.timing.length;
    const double start = step * pass.timing.first_sample + pass.in_radians("effect.*.phase");
    const glm::dmat2 turn(std::cos(step), std::sin(step), -std::sin(step), std::cos(step));
    glm::dvec2 offset = double{weight} * radius * glm::dvec2(std::cos(start), std::sin(start));
    for (std::size_t i = 0; i < pass.size(); ++i) {
      pass.set_point(i, pass.point(i) + glm::vec2(offset));
      offset = turn * offset;
    }
  }
  return true;
}

}  // namespace animac::effects
