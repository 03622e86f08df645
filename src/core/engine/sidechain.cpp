#include "core/engine/sidechain.hpp"

#include "core/engine/sidechain_feed.hpp"

namespace animac {
namespace {

// Reads a deck's audio a sample at a time. Pages that are not cached give silence.
class DeckSound {
 public:
  explicit DeckSound(const Deck& deck) noexcept : deck_(deck) {}

  float at(std::int64_t sample, std::size_t channel) noexcept {
    constexpr std::int64_t page_samples = Page::length / tape_sample;
    const std::int64_t number = floor_div(sample, page_samples);
    if (page_ == nullptr || page_->number != number) page_ = deck_.page_cache().find(number);
    if (page_ == nullptr) return 0;
    return page_->sound[(sample - number * page_samples) * deck_.setup().sound_tracks + channel];
  }

 private:
  const Deck& deck_;
  const Page* page_ = nullptr;
};

}  // namespace

Sidechain::Sidechain(const EnginePorts& ports)
    : file_(ports.sidechain_file),
      deck_(ports.deck),
      taped_channels_(ports.record != nullptr ? ports.record->setup().sound_tracks : 0) {
  if (file_ != nullptr) {
    channels_ = file_->channels();
  } else if (ports.sound != nullptr && ports.sound->pace() == AudioFeed::Pace::device) {
    channels_ = ports.sound->channels();
    resampler_.emplace(ports.sound->rate_hz(), channels_);
  } else if (deck_ != nullptr) {
    channels_ = deck_->setup().sound_tracks;
  }
  samples_.resize((FrameAudio::history + FrameAudio::most_frames) * channels_);
}

// It never turns off again, since the delay of a take's live audio would then jump.
void Sidechain::open_for(const Rig& rig) noexcept {
  for (const Modulator& modulator : rig.modulators()) {
    open();
    const std::size_t inputs = modulator.input > 0 ? modulator.input : 2;
    if (resampler_) resampler_->widen(std::max(inputs, taped_channels_));
  }
}

void Sidechain::cue(Flicks time) {
  if (!is_open_ || file_ == nullptr) return;
  file_->ask_from(ceil_div(time, tape_sample));
  file_->prefetch();
}

bool Sidechain::process_audio(const AudioBlock& block) noexcept {
  if (!is_open_ || !resampler_) return false;
  resampler_->process_audio(block);
  return true;
}

// At speed 1 these are exactly the tape's samples.
void Sidechain::read_tape(double early, std::span<float> out) const noexcept {
  const TapePosition& tape_position = deck_->current();
  if (tape_position.speed == 0) return;
  double first =
      static_cast<double>(tape_position.time) / tape_sample + early * tape_position.speed;
  if (tape_position.speed == 1) first = std::round(first);
  DeckSound sound(*deck_);
  for (std::size_t i = 0; i < frames_; ++i) {
    const double place = first + static_cast<double>(i) * tape_position.speed;
    const auto sample = static_cast<std::int64_t>(std::floor(place));
    const auto share = static_cast<float>(place - std::floor(place));
    for (std::size_t channel = 0; channel < channels_; ++channel) {
      const float here = sound.at(sample, channel);
      out[i * channels_ + channel] =
          share == 0 ? here : mix(here, sound.at(sample + 1, channel), share);
    }
  }
}

FrameAudio Sidechain::read_frame(Flicks start, Flicks end) noexcept {
  if (!is_open_) return {};
  const std::size_t kept = FrameAudio::history * channels_;
  if (frames_ > 0) std::copy_n(&samples_[frames_ * channels_], kept, samples_.begin());

  const std::int64_t first = ceil_div(start, tape_sample);
  const double early = static_cast<double>(first * tape_sample - start) / tape_sample;
  frames_ = std::min<std::size_t>(ceil_div(end, tape_sample) - first, FrameAudio::most_frames);
  const std::span<float> own = std::span(samples_).subspan(kept, frames_ * channels_);
  std::ranges::fill(own, 0.0F);
  if (file_ != nullptr) {
    file_->read(first, own);
  } else if (resampler_) {
    resampler_->pull(own);
  } else {
    read_tape(early, own);
  }
  std::ranges::transform(own, own.begin(), safe_sample);
  return {std::span(samples_).first(kept + own.size()), channels_, early};
}

void Sidechain::send_to_recorder(RecordFeed& record) const noexcept {
  if (!is_open_ || !resampler_) return;
  const auto own =
      std::span(samples_).subspan(FrameAudio::history * channels_, frames_ * channels_);
  record.push_frame_audio({own, channels_, tape_rate_hz, 0}, resampler_->width());
}

}  // namespace animac
