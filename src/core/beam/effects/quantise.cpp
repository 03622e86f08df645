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
void quantise_axis(std::span<float> axis, float origin, float steps, float amount) noexcept {
  constexpr float least_reach = 0.05F;  // of a step: a line that lies still slides to the next
  const float first = axis.front();
  float before = axis.back();
  for (std::size_t i = 0; i < axis.size(); ++i) {
    const float here = axis[i];
    const float after = i + 1 < axis.size() ? axis[i + 1] : first;
    const float reach = 0.4F * steps * (std::abs(here - before) + std::abs(after - here));
    const float snapped = mean_step((here - origin) * steps, reach + least_reach) / steps + origin;
    axis[i] = mix(here, snapped, amount);
    before = here;
  }
}

}  // namespace

bool draw_quantise(const Pass& pass) noexcept {
  if (!pass.draw_input()) return false;
  const float steps = pass["effect.*.count"];
  quantise_axis({pass.samples.x.data(), pass.size()}, pass.centre().x, steps, pass.amount());
  quantise_axis({pass.samples.y.data(), pass.size()}, pass.centre().y, steps, pass.amount());
  return true;
}

}  // namespace animac::effects
