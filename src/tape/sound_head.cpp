#include "tape/sound_head.hpp"

#include <utility>

namespace animac {

SoundHead::Pair SoundHead::sound_at(double sample) noexcept {
  const std::int64_t number = Page::holding(to_flicks(sample / rate_hz_));
  if (page_ == nullptr || page_->number != number) page_ = deck_.spool().find(number);
  if (page_ == nullptr || page_->stereo.empty()) return {};
  const double place = sample - static_cast<double>(page_->stereo_first);
  const float* pair = &page_->stereo[2 * static_cast<std::size_t>(place)];
  const auto share = static_cast<float>(place - std::floor(place));
  return {mix(pair[0], pair[2], share), mix(pair[1], pair[3], share)};
}

// The last beat is higher, so that the ear knows what is coming.
float SoundHead::click_at(double sample) const noexcept {
  const double beat_s = to_seconds(deck_.setup().beat);
  const double left_s = to_seconds(deck_.setup().start) - sample / rate_hz_;
  const double beats = std::ceil(left_s / beat_s);
  if (beats < 1 || beats > deck_.setup().count_in) return 0;
  const double since_s = beats * beat_s - left_s;
  const double pitch_hz = beats == 1 ? 1320 : 880;
  return static_cast<float>(0.4 * decay(since_s, 0.01) * std::sin(two_pi * pitch_hz * since_s));
}

void SoundHead::add_to(std::span<float> stereo, double first) noexcept {
  const Moment& moment = deck_.shown();
  const double start = in_samples(moment.time, rate_hz_);
  const auto fading = static_cast<float>(decay(1 / rate_hz_, 0.002));
  page_ = nullptr;
  for (std::size_t i = 0; 2 * i < stereo.size(); ++i) {
    // Counted from the frame's start, so that it rounds alike however the frame is cut up.
    double sample = start + (first + static_cast<double>(i)) * moment.speed;
    if (moment.speed == 1) sample = std::round(sample);
    const Pair sound = moment.speed != 0 ? sound_at(sample) : Pair{};
    const bool has_leapt = std::exchange(pass_, moment.pass).value_or(moment.pass) != moment.pass;
    const float click = moment.beats_left > 0 ? click_at(sample) : 0;
    for (const std::size_t side : {0, 1}) {
      step_[side] = has_leapt ? last_[side] - sound[side] : step_[side] * fading;
      if (std::abs(step_[side]) < 1e-6F) step_[side] = 0;
      last_[side] = sound[side] + step_[side];
      stereo[2 * i + side] += last_[side] + click;
    }
  }
}

}  // namespace animac
