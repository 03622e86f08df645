#pragma once

#include <optional>

#include "core/base/audio_feed.hpp"
#include "core/base/declicker.hpp"
#include "core/deck/deck.hpp"

namespace animac {

// Plays a deck's audio tracks at the deck's speed, and a click during a count-in.
class TapeAudioPlayer {
 public:
  // `deck` must outlive this.
  TapeAudioPlayer(const Deck& deck, double rate_hz) noexcept
      : deck_(deck), rate_hz_(rate_hz), declicker_(rate_hz) {}

  // Adds to `stereo`, which starts `first` samples after the start of the deck's frame.
  void add_to(std::span<float> stereo, double first) noexcept;

 private:
  std::optional<StereoSample> sound_at(double sample) noexcept;
  float click_at(double sample) const noexcept;

  const Deck& deck_;
  double rate_hz_;
  const Page* page_ = nullptr;
  std::optional<double> next_;  // where the next sample is, unless the tape jumps or stops
  float gain_ = 1;
  Declicker declicker_;
};

// Passes the tape's audio in a range to a callback, up to the first page that is not cached.
// `start_s` is the engine's time at the start of the range.
void read_tape_audio(const Deck& deck, TapeRange range, double start_s,
                     const auto& process_audio) noexcept {
  const std::int64_t tracks = deck.setup().sound_tracks;
  constexpr std::int64_t page_samples = Page::length / tape_sample;
  const std::int64_t end = ceil_div(range.to, tape_sample);
  for (std::int64_t sample = ceil_div(range.from, tape_sample); tracks > 0 && sample < end;) {
    const Page* page = deck.page_cache().find(floor_div(sample, page_samples));
    if (page == nullptr) return;
    const std::int64_t first = sample - page->number * page_samples;
    const std::int64_t count = std::min({end - sample, page_samples - first, std::int64_t{256}});
    process_audio(AudioBlock{std::span(page->sound).subspan(first * tracks, count * tracks),
                             static_cast<std::size_t>(tracks), tape_rate_hz,
                             start_s + to_seconds(sample * tape_sample - range.from)});
    sample += count;
  }
}

}  // namespace animac
