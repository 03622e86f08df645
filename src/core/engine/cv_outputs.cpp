#include "core/engine/cv_outputs.hpp"

#include <cmath>
#include <utility>

namespace animac {

CvOutputs::CvOutputs(const Routing& routing) : width_(routing.outputs.size()) {
  for (std::size_t channel = 0; channel < width_; ++channel) {
    if (routing.outputs[channel] == Signal::value) voltages_.push_back({channel});
  }
}

void CvOutputs::start_frame(std::span<const std::optional<ParamId>> ids, const ParamTable& params,
                            const Values& values, std::size_t samples) noexcept {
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

void CvOutputs::write(std::size_t first, std::span<float> out) noexcept {
  const std::size_t samples = out.size() / width_;
  for (const Voltage& voltage : voltages_) {
    for (std::size_t i = 0; i < samples; ++i) {
      const float share = static_cast<float>(first + i + 1) / static_cast<float>(frame_samples_);
      out[i * width_ + voltage.channel] = std::lerp(voltage.from, voltage.to, share);
    }
  }
}

}  // namespace animac
