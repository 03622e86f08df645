#include "core/deck/tape_audio_player.hpp"

namespace animac {

// Nothing off the tape, or while a page is late.
std::optional<StereoSample> TapeAudioPlayer::sound_at(double sample) noexcept {
  const Flicks time = to_flicks(sample / rate_hz_);
  if (time < deck_.setup().tape.from || time >= deck_.setup().tape.to) return std::nullopt;
  const std::int64_t number = Page::holding(time);
  if (page_ == nullptr || page_->number != number) page_ = deck_.page_cache().find(number);
  if (page_ == nullptr || page_->stereo.empty()) return std::nullopt;
  const double place = sample - static_cast<double>(page_->stereo_first);
  const float* pair = &page_->stereo[2 * static_cast<std::size_t>(place)];
  const auto share = static_cast<float>(place - std::floor(place));
  return StereoSample{mix(pair[0], pair[2], share), mix(pair[1], pair[3], share)};
}

// The last beat has a higher pitch, to signal the start.
float TapeAudioPlayer::click_at(double sample) const noexcept {
  const double beat_s = to_seconds(deck_.setup().beat);
  const double left_s = to_seconds(deck_.setup().start) - sample / rate_hz_;
  const double beats = std::ceil(left_s / beat_s);
  if (beats < 1 || beats > deck_.setup().count_in) return 0;
  const double since_s = beats * beat_s - left_s;
  const double pitch_hz = beats == 1 ? 1320 : 880;
  return static_cast<float>(0.4 * decay(since_s, 0.01) * std::sin(two_pi * pitch_hz * since_s));
}

void TapeAudioPlayer::add_to(std::span<float> stereo, double first) noexcept {
  const TapePosition& tape_position = deck_.current();
  const double start = in_samples(tape_position.time, rate_hz_);
  // Slow sound is quieter, as from a real tape, since its bass falls to where it only strains
  // cones.
  const auto gain = static_cast<float>(std::min(2 * std::abs(tape_position.speed), 1.0));
  const auto gain_step = static_cast<float>(1 / (declick_s * rate_hz_));
  const bool moves = tape_position.speed != 0;
  page_ = nullptr;
  for (std::size_t i = 0; 2 * i < stereo.size(); ++i) {
    // Counted from the frame's start, so that the rounding does not depend on the block size.
    double sample = start + (first + static_cast<double>(i)) * tape_position.speed;
    if (tape_position.speed == 1) sample = std::round(sample);
    if (next_ && (!moves || std::abs(sample - *next_) > 1 + std::abs(tape_position.speed)))
      declicker_.mark_break();
    gain_ = next_ ? std::clamp(gain, gain_ - gain_step, gain_ + gain_step) : gain;
    next_ = moves ? std::optional(sample + tape_position.speed) : std::nullopt;

    const std::optional<StereoSample> sound = moves ? sound_at(sample) : std::nullopt;
    const float click = moves && tape_position.beats_left > 0 ? click_at(sample) : 0;
    StereoSample out = sound.value_or(StereoSample{});
    for (float& side : out) side = gain_ * side + click;
    out = declicker_.process(out, sound.has_value());
    for (const std::size_t side : {0, 1}) stereo[2 * i + side] += out[side];
  }
}

}  // namespace animac
