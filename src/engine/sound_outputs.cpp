#include "engine/sound_outputs.hpp"

namespace animac {

SoundOutputs::SoundOutputs(const Routing& routing, const Feeds& feeds, double rate_hz)
    : width_(routing.outputs.size()), feeds_(feeds) {
  for (std::size_t number = 0; number < width_; ++number) {
    if (is_sound(routing.outputs[number])) channels_.push_back({number, routing.outputs[number]});
  }
  if (feeds.deck != nullptr) tape_.emplace(*feeds.deck, rate_hz);
}

void SoundOutputs::fill(std::span<float> stereo, double first) noexcept {
  std::ranges::fill(stereo, 0.0F);
  if (feeds_.monitor != nullptr) feeds_.monitor->pop(stereo);
  if (feeds_.live_sound != nullptr) feeds_.live_sound->pull(stereo);
  if (tape_) tape_->add_to(stereo, first);
  std::ranges::transform(stereo, stereo.begin(), safe_sample);
  if (feeds_.loudspeakers != nullptr) feeds_.loudspeakers->push(stereo);
}

void SoundOutputs::write(double first, std::span<float> out) noexcept {
  if (channels_.empty() && feeds_.loudspeakers == nullptr) return;
  while (!out.empty()) {
    const std::size_t samples = std::min(out.size() / width_, stereo_.size() / 2);
    fill(std::span(stereo_).first(2 * samples), first);
    for (const auto [number, signal] : channels_) {
      const std::size_t left = signal == Signal::sound_right ? 1 : 0;
      const std::size_t right = signal == Signal::sound_left ? 0 : 1;
      for (std::size_t i = 0; i < samples; ++i)
        out[i * width_ + number] = (stereo_[2 * i + left] + stereo_[2 * i + right]) / 2;
    }
    out = out.subspan(samples * width_);
    first += static_cast<double>(samples);
  }
}

}  // namespace animac
