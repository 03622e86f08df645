#include "core/engine/sound_outputs.hpp"

namespace animac {
namespace {

constexpr double dc_corner_hz = 5;

}  // namespace

SoundOutputs::SoundOutputs(const Routing& routing, const EnginePorts& ports, double rate_hz)
    : width_(routing.outputs.size()),
      ports_(ports),
      file_declicker_(rate_hz),
      dc_share_(two_pi * dc_corner_hz / rate_hz),
      fade_samples_(std::llround(declick_s * rate_hz)) {
  for (std::size_t number = 0; number < width_; ++number) {
    if (is_sound(routing.outputs[number])) channels_.push_back({number, routing.outputs[number]});
  }
  if (ports.deck != nullptr) tape_.emplace(*ports.deck, rate_hz);
}

float SoundOutputs::DcBlocker::process(float sample, double share) noexcept {
  first += share * (sample - first);
  second += share * (first - second);
  if (std::abs(first) + std::abs(second) < 1e-12) first = second = 0;  // denormals are slow
  return static_cast<float>(sample - second);
}

// The disk may fall behind.
void SoundOutputs::read_file(std::span<float> stereo) noexcept {
  const std::size_t count = ports_.backing_track->pop(stereo);
  for (std::size_t i = 0; i < stereo.size(); i += 2)
    std::ranges::copy(file_declicker_.process({stereo[i], stereo[i + 1]}, i < count), &stereo[i]);
}

void SoundOutputs::fill(std::span<float> stereo, double first) noexcept {
  std::ranges::fill(stereo, 0.0F);
  if (ports_.backing_track != nullptr) read_file(stereo);
  if (ports_.live_sound != nullptr) ports_.live_sound->pull(stereo);
  if (tape_) tape_->add_to(stereo, first);
  for (std::size_t i = 0; i < stereo.size(); i += 2) {
    left_ = std::max<std::int64_t>(left_ - 1, 0);
    const float gain = smoothstep(static_cast<float>(left_) / static_cast<float>(fade_samples_));
    for (const std::size_t side : {0, 1})
      stereo[i + side] =
          gain * safe_sample(dc_blockers_[side].process(stereo[i + side], dc_share_));
  }
  if (ports_.monitor_output != nullptr) ports_.monitor_output->push(stereo);
}

void SoundOutputs::write(double first, std::span<float> out) noexcept {
  if (channels_.empty() && ports_.monitor_output == nullptr) return;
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
