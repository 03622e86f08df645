#include "media/resampler.hpp"

#include <soxr.h>

namespace animac {

Resampler::Resampler(double from_hz, double to_hz, int channels)
    : channels_(channels),
      ratio_(to_hz / from_hz),
      state_(from_hz == to_hz
                 ? nullptr
                 : soxr_create(from_hz, to_hz, channels, nullptr, nullptr, nullptr, nullptr),
             soxr_delete) {}

void Resampler::process(std::span<const float> in, std::vector<float>& out) {
  if (!state_) return static_cast<void>(out.insert(out.end(), in.begin(), in.end()));
  while (!in.empty()) {
    const std::size_t frames = in.size() / channels_;
    const std::size_t room = static_cast<std::size_t>(ratio_ * static_cast<double>(frames)) + 4096;
    const std::size_t size = out.size();
    out.resize(size + room * channels_);
    std::size_t taken = 0;
    std::size_t made = 0;
    soxr_process(state_.get(), in.data(), frames, &taken, &out[size], room, &made);
    out.resize(size + made * channels_);
    if (taken + made == 0) return;
    in = in.subspan(taken * channels_);
  }
}

}  // namespace animac
