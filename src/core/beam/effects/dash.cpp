#include "core/beam/effects/pass.hpp"

namespace animac::effects {
namespace {

// The dashes are stretched over the whole cycle, which changes the sound and leaves no time for the
// beam to stand in. Z dims them by as much, so lines keep their brightness.
bool draw_dashes(const Pass& pass, float count) noexcept {
  const float kept = mix(1.0F, pass["effect.*.length"], pass.amount());
  if (kept >= 1) return pass.draw_input();
  const FrameTiming whole = pass.part(pass.timing.length);
  if (!pass.draw_input(whole)) return false;

  Splicer& splicer = pass.workspace.splicer;
  splicer.clear(pass.live.yield);
  const Splicer::Loop loop = splicer.store(pass.samples, whole.samples);
  const float period = loop.length / count;
  const float phase = pass["effect.*.phase"] / 360;
  for (int dash = -1; static_cast<float>(dash) < count; ++dash) {
    const float start = (static_cast<float>(dash) + phase) * period;
    const float from = std::max(start, 0.0F);
    const float to = std::min(start + kept * period, loop.length);
    splicer.add({.loop = loop, .from = from, .to = to, .duration = to - from, .level = kept});
  }
  return splicer.play_cut(pass.timing, pass.samples);
}

}  // namespace

bool draw_trace(const Pass& pass) noexcept { return draw_dashes(pass, 1); }

bool draw_dash(const Pass& pass) noexcept {
  const float least_period = pass.can_blank ? 14 : 8;  // samples, for a dash and a jump
  return draw_dashes(
      pass, std::min(pass["effect.*.count"], std::max(pass.timing.length / least_period, 1.0F)));
}

}  // namespace animac::effects
