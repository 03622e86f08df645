#include "hosts/plugin/core/automation_track.hpp"

#include <algorithm>

namespace animac {

AutomationTrack::AutomationTrack()
    : blackout_(std::ranges::find(host_parameters(), "beam_blackout", &HostParameter::symbol) -
                host_parameters().begin()),
      blacked_out_(host_parameters()[blackout_].high),
      pushed_(host_parameters().size()),
      reached_(pushed_),
      for_frame_(pushed_) {}

void AutomationTrack::push(const Segment& segment) noexcept {
  if (segments_.push(segment)) pushed_[segment.index] = segment.to.value;
}

// Nothing may reach into another block, which the engine may or may not have come to.
void AutomationTrack::add(const HostValues& host, std::size_t host_samples, std::int64_t first,
                          double scale) noexcept {
  const auto start = static_cast<double>(first);
  for (std::size_t i = 0; i < pushed_.size(); ++i) {
    if (const float value = host.at_block_start(i); value != pushed_[i])
      push({i, {start, value}, {start, value}});
  }
  const double length = scale * static_cast<double>(host_samples);
  for (Segment segment : host.segments()) {
    for (HostValues::Point* point : {&segment.from, &segment.to})
      point->sample = start + std::clamp(scale * point->sample, -1.0, length);
    push(segment);
  }
}

// Silence would park the beam, so bypass is a blackout: that keeps it moving, and is silent on the
// loudspeakers' outputs.
void AutomationTrack::move_to(std::int64_t sample) noexcept {
  const auto at = static_cast<double>(sample);
  for (std::size_t i = 0; i < segments_.waiting(); ++i) {
    const auto& [index, from, to] = *segments_.peek(i);
    if (at >= to.sample) {
      reached_[index] = to.value;
    } else if (at > from.sample) {
      const double share = (at - from.sample) / (to.sample - from.sample);
      reached_[index] = static_cast<float>(from.value + share * (double{to.value} - from.value));
    }
  }
  while (segments_.waiting() > 0 && at >= segments_.front()->to.sample) segments_.pop();
  std::ranges::copy(reached_, for_frame_.begin());
  if (for_frame_[bypass_parameter] >= 0.5F) for_frame_[blackout_] = blacked_out_;
}

}  // namespace animac
