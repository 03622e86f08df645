#include "core/engine/sidechain.hpp"

#include "core/engine/sidechain_feed.hpp"

namespace animac {
namespace {

constexpr std::size_t most_ear_frames = tape_rate_hz / 12 + 2;  // at the slowest refresh

// A deck's sound, a sample at a time, as far as it is at hand.
class DeckSound {
 public:
  explicit DeckSound(const Deck& deck) noexcept : deck_(deck) {}

  float at(std::int64_t sample, std::size_t channel) noexcept {
    constexpr std::int64_t page_samples = Page::length / tape_sample;
    const std::int64_t number = floor_div(sample, page_samples);
    if (page_ == nullptr || page_->number != number) page_ = deck_.spool().find(number);
    if (page_ == nullptr) return 0;
    return page_->sound[(sample - number * page_samples) * deck_.setup().sound_tracks + channel];
  }

 private:
  const Deck& deck_;
  const Page* page_ = nullptr;
};

}  // namespace

Ear::Ear(const Feeds& feeds)
    : file_(feeds.taped_sound),
      deck_(feeds.deck),
      taped_channels_(feeds.record != nullptr ? feeds.record->setup().sound_tracks : 0) {
  if (file_ != nullptr) {
    channels_ = file_->channels();
  } else if (feeds.sound != nullptr && feeds.sound->pace() == SoundFeed::Pace::card) {
    channels_ = feeds.sound->channels();
    card_.emplace(feeds.sound->rate_hz(), channels_);
  } else if (deck_ != nullptr) {
    channels_ = deck_->setup().sound_tracks;
  }
  samples_.resize((FrameSound::history + most_ear_frames) * channels_);
}

// It never shuts again, since the delay of a take's live sound would then jump.
void Ear::open_for(const Rig& rig) noexcept {
  for (const Modulator& modulator : rig.modulators()) {
    is_open_ = channels_ > 0;
    const std::size_t inputs = modulator.input > 0 ? modulator.input : 2;
    if (card_) card_->widen(std::max(inputs, taped_channels_));
  }
}

void Ear::cue(Flicks time) {
  if (!is_open_ || file_ == nullptr) return;
  file_->ask_from(ceil_div(time, tape_sample));
  file_->top_up();
}

bool Ear::hear(const SoundBlock& block) noexcept {
  if (!is_open_ || !card_) return false;
  card_->hear(block);
  return true;
}

// At the usual speed these are the tape's own samples.
void Ear::read_tape(double early, std::span<float> out) const noexcept {
  const Moment& moment = deck_->shown();
  if (moment.speed == 0) return;
  double first = static_cast<double>(moment.time) / tape_sample + early * moment.speed;
  if (moment.speed == 1) first = std::round(first);
  DeckSound sound(*deck_);
  for (std::size_t i = 0; i < frames_; ++i) {
    const double place = first + static_cast<double>(i) * moment.speed;
    const auto sample = static_cast<std::int64_t>(std::floor(place));
    const auto share = static_cast<float>(place - std::floor(place));
    for (std::size_t channel = 0; channel < channels_; ++channel) {
      const float here = sound.at(sample, channel);
      out[i * channels_ + channel] =
          share == 0 ? here : mix(here, sound.at(sample + 1, channel), share);
    }
  }
}

FrameSound Ear::listen(Flicks start, Flicks end) noexcept {
  if (!is_open_) return {};
  const std::size_t kept = FrameSound::history * channels_;
  if (frames_ > 0) std::copy_n(&samples_[frames_ * channels_], kept, samples_.begin());

  const std::int64_t first = ceil_div(start, tape_sample);
  const double early = static_cast<double>(first * tape_sample - start) / tape_sample;
  frames_ = std::min<std::size_t>(ceil_div(end, tape_sample) - first, most_ear_frames);
  const std::span<float> own = std::span(samples_).subspan(kept, frames_ * channels_);
  std::ranges::fill(own, 0.0F);
  if (file_ != nullptr) {
    file_->read(first, own);
  } else if (card_) {
    card_->pull(own);
  } else {
    read_tape(early, own);
  }
  std::ranges::transform(own, own.begin(), safe_sample);
  return {std::span(samples_).first(kept + own.size()), channels_, early};
}

void Ear::pass_on(RecordFeed& record) const noexcept {
  if (!is_open_ || !card_) return;
  const auto own =
      std::span(samples_).subspan(FrameSound::history * channels_, frames_ * channels_);
  record.hear_under_frame({own, channels_, tape_rate_hz, 0}, card_->width());
}

}  // namespace animac
