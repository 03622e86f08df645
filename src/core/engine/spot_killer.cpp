#include "core/engine/spot_killer.hpp"

#include <algorithm>
#include <cmath>

#include "core/engine/tube_safety.hpp"

namespace animac {
namespace {

// A beam that stands quite still would put all that a square may take on one point. This darkens
// any eighth of a frame that does, and returns whether there was one. A healthy beam leaves within
// a few samples, so it costs next to nothing. NaN never leaves.
bool darken_standstills(Samples& samples, std::size_t count) noexcept {
  constexpr std::size_t parts = 8;
  constexpr float spot_radius = 0.004F;
  bool found = false;
  for (std::size_t part = 0; part < parts; ++part) {
    const std::size_t first = count * part / parts;
    const std::size_t end = count * (part + 1) / parts;
    const auto stays = [&](const std::vector<float>& axis) {
      return std::none_of(&axis[first], &axis[end],
                          [&](float place) { return std::abs(place - axis[first]) > spot_radius; });
    };
    const bool for_an_eye = samples.paired && (stays(samples.x_left) || stays(samples.x_right));
    if (!(stays(samples.x) || for_an_eye) || !stays(samples.y)) continue;
    std::fill_n(&samples.z[first], end - first, 0.0F);
    found = true;
  }
  return found;
}

}  // namespace

SpotKiller::SpotKiller(const Rig& rig, const OutputSetup& setup)
    : can_blank_(setup.routing.can_blank()),
      beam_(rig, setup.rate_hz * setup.slow, can_blank_, setup.routing.has_colour(),
            {.eyes = setup.routing.has_stereo(), .drive = setup.routing.carries(Signal::slit)}),
      meter_(setup.rate_hz, longest_frame(setup.rate_hz * setup.slow)) {
  set_profile(setup.profile);
}

void SpotKiller::set_profile(const ScopeProfile& profile) noexcept {
  const ScopeProfile safe = within_limits(profile);
  z_dims_ = can_blank_ && can_z_dim(safe);
  meter_.set_profile(safe);
  beam_.set_resting_track(track_for(safe, z_dims_));
}

// Each eye's X may go to a tube of its own.
template <class Visit>
void SpotKiller::measure(std::size_t size, Yield yield, Visit visit) noexcept {
  const BeamBlock beam = beam_.samples().block(0, size);
  for (const float* x : {beam.x, beam.x_left, beam.x_right}) {
    if (x == nullptr) continue;
    const SpotMeter::Path path{x, beam.x, beam.y, z_dims_ ? beam.z : nullptr, size};
    for (const SpotMeter::Load& load : meter_.measure(path, aimed_load, yield)) visit(load);
  }
}

float SpotKiller::peak_load(std::size_t size, Yield yield) noexcept {
  float peak = 0;
  measure(size, yield, [&](const SpotMeter::Load& load) { peak = std::max(peak, load.share); });
  return peak;
}

void SpotKiller::draw(const Values& values, const FrameTiming& timing,
                      const LiveInputs& live) noexcept {
  beam_.draw(values, timing, live);
  if (beam_.samples().resting_pace > 0) return;
  const bool stands = darken_standstills(beam_.samples(), timing.samples);
  if (!z_dims_) return stands ? beam_.draw_idle(timing) : shorten(values, timing, live);
  measure(timing.samples, live.yield, [&z = beam_.samples().z](const SpotMeter::Load& load) {
    if (load.share > aimed_load) z[load.sample] *= aimed_load / load.share;
  });
}

void SpotKiller::shorten(const Values& values, const FrameTiming& timing,
                         const LiveInputs& live) noexcept {
  constexpr int most_tries = 3;
  float load = peak_load(timing.samples, live.yield);
  if (load <= aimed_load) return;
  float share = 1;
  for (int i = 0; i < most_tries; ++i) {
    share *= aimed_load / load;
    if (!beam_.draw_briefly(values, timing, live, share)) break;
    load = peak_load(timing.samples, live.yield);
    if (load <= most_load) return;
  }
  beam_.draw_idle(timing);
}

}  // namespace animac
