#include "core/base/hot.hpp"
#include "core/beam/effects/pass.hpp"
#include "core/beam/heading.hpp"

namespace animac::effects {
namespace {

// A drawing is one cycle of the note, so a circle that it goes round once is a sine at the note's
// pitch. A count between two harmonics blends them, which keeps the drawing closed.
ANIMAC_HOT void wobble(const Pass& pass) noexcept {
  const float count = std::min(pass["effect.*.count"], std::max(pass.timing.length / 4, 1.0F));
  const float lower = std::floor(count);
  const float radius = 0.25F * pass.amount() * pass["effect.*.strength"];
  for (const float harmonic : {lower, lower + 1}) {
    const float weight = 1 - std::abs(count - harmonic);
    if (weight == 0) continue;
    const double step = double{harmonic} / pass.timing.length;  // in turns
    const double start = step * pass.timing.first_sample + pass["effect.*.phase"] / 360.0;
    each_sample(pass.size(), pass.live.yield, [&](std::size_t i) {
      pass.set_point(i, pass.point(i) + weight * radius * heading_after(start, step, i));
    });
  }
}

}  // namespace

bool draw_wobble(const Pass& pass) noexcept {
  if (!pass.draw_input()) return false;
  wobble(pass);
  return true;
}

}  // namespace animac::effects
