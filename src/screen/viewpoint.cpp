#include "screen/viewpoint.hpp"

#include "core/base/maths.hpp"
#include "screen/reconstruction_filter.hpp"

namespace animac {

Viewpoint::Viewpoint(const Eye& eye, double rate_hz, const ChannelMap& channel_map,
                     std::size_t latency_samples)
    : eye_(eye),
      channel_map_(channel_map),
      drives_(static_cast<std::size_t>(std::llround(eye.lag_s * rate_hz)) + latency_samples + 1) {}

std::span<const BeamPoint> Viewpoint::process(std::span<const float> samples,
                                              std::span<const BeamPoint> path) {
  if (eye_.optics == Eye::Optics::air) return path;
  constexpr std::size_t steps = ReconstructionFilter::oversampling;
  const auto channels = static_cast<std::size_t>(channel_map_.channels);
  path_.clear();
  for (std::size_t left = samples.size() / channels; left > 0; --left) {
    drives_[oldest_] = channel_map_.drive == ChannelMap::none
                           ? 0
                           : safe_sample(samples[static_cast<std::size_t>(channel_map_.drive)]);
    samples = samples.subspan(channels);
    oldest_ = (oldest_ + 1) % drives_.size();
    if (left * steps > path.size()) continue;  // the first samples give no path
    for (const BeamPoint& spot : path.last(left * steps).first(steps)) {
      path_.push_back(seen(spot, eye_.swing * drives_[oldest_]));
    }
  }
  return path_;
}

// `place` is the slit's, to the right, or that of the mirror's image, toward the eye.
BeamPoint Viewpoint::seen(BeamPoint spot, float place) const noexcept {
  if (eye_.optics == Eye::Optics::stereoscope) {
    return {2 * spot.x + (eye_.x < 0 ? 1.0F : -1.0F), 2 * spot.y, spot.light};
  }
  if (eye_.optics == Eye::Optics::slit) {
    // Its edges are out of focus.
    const float crossing = mix(spot.x, eye_.x, eye_.gap / eye_.distance);
    spot.light *= smoothstep(1 - std::abs(crossing - place) / slit_width);
    return spot;
  }
  const float nearer = eye_.distance / (eye_.distance - place);
  return {mix(eye_.x, spot.x, nearer), spot.y * nearer, spot.light};
}

}  // namespace animac
