#include "engine/spare_outputs.hpp"

#include <cmath>
#include <utility>

#include "scope/interleave.hpp"

namespace animac {

SpareOutputs::SpareOutputs(const Routing& routing, Queue<float>* monitor)
    : width_(routing.outputs.size()), monitor_(monitor) {
  for (std::size_t channel = 0; channel < width_; ++channel) {
    if (routing.outputs[channel] == Signal::value) voltages_.push_back({channel});
    if (routing.outputs[channel] == Signal::sound && monitor != nullptr)
      sound_channels_.push_back(channel);
  }
}

void SpareOutputs::start_frame(std::span<const std::optional<ParamId>> ids,
                               const ParamTable& params, const Values& values,
                               std::size_t samples) noexcept {
  frame_samples_ = samples;
  for (std::size_t i = 0; i < voltages_.size(); ++i) {
    Voltage& voltage = voltages_[i];
    voltage.from = std::exchange(voltage.to, 0);
    const std::optional<ParamId> id = ids[i];
    if (!id) continue;
    const ParamSpec& row = params.spec(*id);
    voltage.to = std::clamp(values[*id] / std::max(-row.travel.min, row.travel.max), -1.0F, 1.0F);
    if (row.kind == Kind::choice) voltage.from = voltage.to;  // a clean edge, for a gate
  }
}

void SpareOutputs::write(std::size_t first, std::span<float> out) noexcept {
  const std::size_t samples = out.size() / width_;
  for (const Voltage& voltage : voltages_) {
    for (std::size_t i = 0; i < samples; ++i) {
      const float share = static_cast<float>(first + i + 1) / static_cast<float>(frame_samples_);
      out[i * width_ + voltage.channel] = std::lerp(voltage.from, voltage.to, share);
    }
  }
  for (std::size_t i = 0; !sound_channels_.empty() && i < samples; ++i) {
    float sample = 0;
    monitor_->pop({&sample, 1});
    for (const std::size_t channel : sound_channels_)
      out[i * width_ + channel] = safe_sample(sample);
  }
}

}  // namespace animac
