#include "tape/stream/page_loader.hpp"

namespace animac {

PageLoader::PageLoader(const std::shared_ptr<AudioReader>& sound, std::optional<int> rate_hz) {
  if (!sound) return;
  sound_ = deterministically_resampled(sound, tape_rate_hz);
  if (rate_hz) stereo_ = for_loudspeakers(sound, *rate_hz);
}

void PageLoader::fill(Page& page, TapeReader& tape) {
  page.frames = tape.frames_around(page.number * Page::length, (page.number + 1) * Page::length);
  if (!sound_) return;
  constexpr std::int64_t samples = Page::length / tape_sample;
  page.sound.resize(samples * sound_->channels());
  sound_->read(page.number * samples, page.sound);
  if (!stereo_) return;

  const auto first_of = [this](std::int64_t number) {
    return floor_div(number * stereo_->rate_hz(), flicks_per_s / Page::length) - 1;
  };
  constexpr std::int64_t overlap = 4;
  page.stereo_first = first_of(page.number);
  page.stereo.resize(2 * (first_of(page.number + 1) + overlap - page.stereo_first));
  // Going back even by a sample would restart the resampler.
  if (last_first_ != page.stereo_first) last_.clear();
  std::ranges::copy(last_, page.stereo.begin());
  stereo_->read(page.stereo_first + std::ssize(last_) / 2,
                std::span(page.stereo).subspan(last_.size()));
  last_.assign(page.stereo.end() - 2 * overlap, page.stereo.end());
  last_first_ = first_of(page.number + 1);
}

}  // namespace animac
