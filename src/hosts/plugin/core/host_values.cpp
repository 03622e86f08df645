#include "hosts/plugin/core/host_values.hpp"

#include <algorithm>
#include <cmath>

namespace animac {

HostValues::HostValues()
    : blackout_(std::ranges::find(parameters_, "beam_blackout", &HostParameter::symbol) -
                parameters_.begin()),
      lanes_(parameters_.size()),
      for_frame_(parameters_.size()) {}

void HostValues::set(std::size_t index, float value) noexcept {
  if (index >= lanes_.size()) return;
  const HostParameter& parameter = parameters_[index];
  value = std::isnan(value) ? 0 : std::clamp(value, parameter.low, parameter.high);
  lanes_[index].latest.store(parameter.is_choice() ? std::round(value) : value,
                             std::memory_order_relaxed);
}

float HostValues::get(std::size_t index) const noexcept {
  return index < lanes_.size() ? lanes_[index].latest.load(std::memory_order_relaxed) : 0;
}

void HostValues::schedule(std::size_t index, std::size_t offset, float value, bool ramps) noexcept {
  if (index >= lanes_.size()) return;
  Lane& lane = lanes_[index];
  Point from{lane.first ? lane.latest_offset : -1, get(index)};
  set(index, value);
  if (segments_.room() == 0) return;
  if (!lane.first) lane.first = from.value;
  const Point to{lane.latest_offset = static_cast<double>(offset), get(index)};
  if (!ramps || parameters_[index].row == nullptr || parameters_[index].is_choice()) from = to;
  segments_.push_back({index, from, to});
}

// Silence would park the beam, so bypass is a blackout: that keeps it moving, and is silent on the
// loudspeakers' outputs.
void HostValues::move_to(std::size_t offset) noexcept {
  const auto at = static_cast<double>(offset);
  for (std::size_t i = 0; i < lanes_.size(); ++i) for_frame_[i] = lanes_[i].first.value_or(get(i));
  for (const auto& [index, from, to] : segments_) {
    if (at >= to.offset) {
      for_frame_[index] = to.value;
    } else if (at > from.offset) {
      const double share = (at - from.offset) / (to.offset - from.offset);
      for_frame_[index] = static_cast<float>(from.value + share * (double{to.value} - from.value));
    }
  }
  if (for_frame_[bypass_parameter] >= 0.5F) for_frame_[blackout_] = parameters_[blackout_].high;
}

void HostValues::end_block() noexcept {
  for (const Segment& segment : segments_) lanes_[segment.index].first.reset();
  segments_.clear();
}

}  // namespace animac
