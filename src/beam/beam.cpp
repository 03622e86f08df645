#include "beam/beam.hpp"

#include "beam/artist.hpp"
#include "beam/border.hpp"
#include "beam/spacing.hpp"

namespace animac {
namespace {

constexpr double sync_pulse_s = 250e-6;

std::size_t longest_frame(double rate_hz) {
  const float slowest_hz = spec::rig_rows[param_id("clock.refresh")].limits.min;
  return static_cast<std::size_t>(rate_hz / slowest_hz) + 2;
}

}  // namespace

Beam::Beam(const Rig& rig, double rate_hz, bool can_blank, bool has_colour)
    : samples_(longest_frame(rate_hz)),
      artist_(std::make_unique<Artist>(rig, longest_frame(rate_hz), can_blank, has_colour)) {
  std::fill_n(samples_.sync.begin(), std::lround(sync_pulse_s * rate_hz), 1.0F);
}

Beam::~Beam() = default;

void Beam::draw(const Values& values, const FrameTiming& timing, const Live& live) noexcept
    ANIMAC_NONBLOCKING {
  if (!artist_->draw(values, timing, live, samples_)) draw_idle(timing);
}

void Beam::draw_idle(const FrameTiming& timing) noexcept ANIMAC_NONBLOCKING {
  race_border(timing, samples_);
}

std::size_t comfortable_bones(double rate_hz, double refresh_hz) noexcept {
  constexpr double eight_lines = 38;  // samples: the least that looks like skin
  return static_cast<std::size_t>(rate_hz / refresh_hz / (overhead_samples + eight_lines));
}

}  // namespace animac
