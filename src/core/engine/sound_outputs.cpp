#include "core/engine/sound_outputs.hpp"

namespace animac {
namespace {

constexpr double dc_corner_hz = 5;

}  // namespace

SoundOutputs::SoundOutputs(const Routing& routing, const EnginePorts& ports, double rate_hz)
    : width_(routing.outputs.size()),
      ports_(ports),
      file_declicker_(rate_hz),
      songs_(rate_hz),
      dc_share_(two_pi * dc_corner_hz / rate_hz),
      fade_samples_(std::llround(declick_s * rate_hz)),
      needs_beam_(ports.monitor_output != nullptr ||
                  std::ranges::any_of(routing.outputs, is_beam_sound)),
      has_song_(ports.backing_track != nullptr || ports.live_sound != nullptr ||
                (ports.deck != nullptr && ports.deck->setup().sound_tracks > 0)),
      beam_share_(has_song_ ? 0 : 1),
      limiter_(rate_hz, 1) {
  for (std::size_t number = 0; number < width_; ++number) {
    const Signal signal = routing.outputs[number];
    if (is_sound(signal) || is_beam_sound(signal)) channels_.push_back({number, signal});
  }
  if (ports.deck != nullptr) tape_.emplace(*ports.deck, rate_hz);
}

float SoundOutputs::DcBlocker::process(float sample, double share) noexcept {
  first += share * (sample - first);
  second += share * (first - second);
  if (std::abs(first) + std::abs(second) < 1e-12) first = second = 0;  // denormals are slow
  return static_cast<float>(sample - second);
}

void SoundOutputs::fill(std::span<float> stereo, double first) noexcept {
  std::ranges::fill(stereo, 0.0F);
  if (ports_.backing_track != nullptr) read_song(*ports_.backing_track, file_declicker_, stereo);
  if (ports_.live_sound != nullptr) ports_.live_sound->pull(stereo);
  if (tape_) tape_->add_to(stereo, first);
  songs_.mix(stereo, first);
  for (std::size_t i = 0; i < stereo.size(); i += 2) {
    left_ = std::max<std::int64_t>(left_ - 1, 0);
    const float gain = smoothstep(static_cast<float>(left_) / static_cast<float>(fade_samples_));
    gains_[i / 2] = gain;
    for (const std::size_t side : {0, 1})
      stereo[i + side] =
          gain * safe_sample(dc_blockers_[side].process(stereo[i + side], dc_share_));
  }
}

void SoundOutputs::mix_in(std::span<const StereoSample> beam, bool is_voice,
                          std::size_t samples) noexcept {
  const float goal = is_voice ? 1 : has_song_ ? 0 : songs_.show_gain().to;
  const float step = 1 / static_cast<float>(fade_samples_);
  for (std::size_t i = 0; i < samples; ++i) {
    beam_share_ = std::clamp(goal, beam_share_ - step, beam_share_ + step);
    StereoSample sum{};
    for (const std::size_t side : {0, 1}) {
      beam_[2 * i + side] = beam.empty() ? 0 : gains_[i] * beam[i][side];
      sum[side] = stereo_[2 * i + side] + smoothstep(beam_share_) * beam_[2 * i + side];
    }
    std::ranges::transform(limiter_.process(sum), &mix_[2 * i], safe_sample);
  }
  if (ports_.monitor_output == nullptr) return;
  const std::span<const float> mixed = std::span(mix_).first(2 * samples);
  if (diverted_monitor_ != nullptr) {
    diverted_monitor_->push(mixed);
  } else {
    ports_.monitor_output->push(mixed);
  }
}

float SoundOutputs::sample_of(Signal signal, std::size_t i) const noexcept {
  // clang-format off
  switch (signal) {
    case Signal::sound_left:  return stereo_[2 * i];
    case Signal::sound_right: return stereo_[2 * i + 1];
    case Signal::audio_left:  return beam_[2 * i];
    case Signal::audio_right: return beam_[2 * i + 1];
    case Signal::mix_left:    return mix_[2 * i];
    case Signal::mix_right:   return mix_[2 * i + 1];
    default:                  return (stereo_[2 * i] + stereo_[2 * i + 1]) / 2;
  }
  // clang-format on
}

void SoundOutputs::write(double first, std::span<float> out, std::span<const StereoSample> beam,
                         bool is_voice) noexcept {
  if (channels_.empty() && !needs_beam_) return;
  while (!out.empty()) {
    const std::size_t samples = std::min(out.size() / width_, gains_.size());
    fill(std::span(stereo_).first(2 * samples), first);
    if (needs_beam_) mix_in(beam, is_voice, samples);
    for (const auto [number, signal] : channels_) {
      for (std::size_t i = 0; i < samples; ++i) out[i * width_ + number] = sample_of(signal, i);
    }
    out = out.subspan(samples * width_);
    beam = beam.subspan(std::min(samples, beam.size()));
    first += static_cast<double>(samples);
  }
}

}  // namespace animac
