#include "hosts/plugin/core/host_values.hpp"

#include <algorithm>
#include <cmath>

namespace animac {

HostValues::HostValues() : lanes_(parameters_.size()) {}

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

void HostValues::end_block() noexcept {
  for (const Segment& segment : segments_) lanes_[segment.index].first.reset();
  segments_.clear();
}

}  // namespace animac
