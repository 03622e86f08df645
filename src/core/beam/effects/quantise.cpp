#include "core/base/hot.hpp"
#include "core/beam/effects/pass.hpp"

namespace animac::effects {
namespace {

// The mean of round() from `place - reach` to `place + reach`.
float mean_step(float place, float reach) noexcept {
  const auto integral = [](float to) {
    const float step = std::floor(to + 0.5F);
    return step * (to - step / 2);
  };
  const float nearest = std::floor(place + 0.5F);  // taken out first, for precision
  const float rest = place - nearest;
  return nearest + (integral(rest + reach) - integral(rest - reach)) / (2 * reach);
}

// Each sample is the mean over the stretch of path round it. So a step falls at its exact time, and
// neither rings nor crackles as the figure moves.
void quantise_axis(const Pass& pass, float* axis, float origin) noexcept {
  constexpr float least_reach = 0.05F;  // of a step: a line that lies still slides to the next
  const float steps = pass["effect.*.count"], amount = pass.amount();
  float* const was = pass.workspace.levels.data();
  std::copy_n(axis, pass.size(), was);
  each_sample_round(pass.size(), pass.live.yield, [&](auto before, auto i, auto after) {
    const float here = was[i];
    const float reach = 0.4F * steps * (std::abs(here - was[before]) + std::abs(was[after] - here));
    const float snapped = mean_step((here - origin) * steps, reach + least_reach) / steps + origin;
    axis[i] = mix(here, snapped, amount);
  });
}

ANIMAC_HOT void quantise(const Pass& pass) noexcept {
  quantise_axis(pass, pass.samples.x.data(), pass.centre().x);
  quantise_axis(pass, pass.samples.y.data(), pass.centre().y);
}

}  // namespace

bool draw_quantise(const Pass& pass) noexcept {
  if (!pass.draw_input()) return false;
  quantise(pass);
  return true;
}

}  // namespace animac::effects
