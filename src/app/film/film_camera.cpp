#include "app/film/film_camera.hpp"

#include <cmath>
#include <utility>

#include "core/engine/engine.hpp"

namespace animac {
namespace {

// Shorter than a window's, since the shutter also joins one frame to the next.
constexpr double film_afterglow_s = 0.006;

}  // namespace

FilmCamera::FilmCamera(const ScreenSetup& scope, const PicturePlan& plan, std::int64_t samples,
                       PictureCallback on_picture)
    : scope_(scope),
      interval_s_(plan.rate.interval_s()),
      shutter_s_(plan.shutter_s),
      samples_(samples),
      pictures_(plan.pictures_in(samples, scope.rate_hz)),
      on_picture_(std::move(on_picture)),
      screen_(scope, plan.side(), film_afterglow_s) {
  screen_.set_look(plan.look);
  screen_.set_shutter(shutter_s_);
}

std::int64_t FilmCamera::samples_in(double seconds) const noexcept {
  return std::llround(seconds * scope_.rate_hz);
}

void FilmCamera::set_preroll(double period_s) {
  preroll_end_ = std::min(samples_in(Engine::fade_s) + samples_in(period_s), samples_);
  preroll_first_ = std::max<std::int64_t>(preroll_end_ - samples_in(period_s), 0);
}

// Exposures that would reach past either end of the signal are moved inside it.
std::int64_t FilmCamera::next_capture() const noexcept {
  const double middle_s = (static_cast<double>(taken_) + 0.5) * interval_s_;
  const std::int64_t look = samples_in(middle_s + (shutter_s_ + screen_.period_s()) / 2) +
                            static_cast<std::int64_t>(screen_.latency_samples());
  return std::min(std::max(look, fed_), samples_);
}

// Consumes the samples that belong to the preroll, and returns the rest.
std::span<const float> FilmCamera::feed_preroll(std::span<const float> samples) {
  const auto channels = static_cast<std::size_t>(scope_.channel_map.channels);
  for (; fed_ < preroll_end_ && !samples.empty(); ++fed_, samples = samples.subspan(channels)) {
    const auto frame = samples.first(channels);
    if (fed_ >= preroll_first_) preroll_.insert(preroll_.end(), frame.begin(), frame.end());
  }
  if (fed_ < preroll_end_) return samples;

  constexpr double finding_s = 0.2;  // for the screen to find the period, if it must
  const double settled_s =
      finding_s + shutter_s_ + std::max(settling_s(scope_.display), 4 * screen_.afterglow_s());
  // A resting beam takes longer than a frame to come round, so repeating it would draw a jump.
  if (Screen trial(scope_, min_picture_size); !preroll_.empty()) {
    trial.feed(preroll_);
    if (std::ranges::max(trial.glow()) == 0) preroll_.clear();
  }
  for (std::int64_t left = samples_in(settled_s); left > 0 && !preroll_.empty();
       left -= preroll_end_ - preroll_first_) {
    screen_.feed(preroll_);
  }
  preroll_ = {};
  return samples;
}

void FilmCamera::feed(std::span<const float> samples) {
  if (fed_ < preroll_end_) samples = feed_preroll(samples);
  if (fed_ < preroll_end_) return;
  const std::int64_t channels = scope_.channel_map.channels;
  while (taken_ < pictures_) {
    const std::int64_t look = next_capture();
    const std::int64_t count = std::min(look - fed_, std::ssize(samples) / channels);
    screen_.feed(samples.first(static_cast<std::size_t>(count * channels)));
    samples = samples.subspan(static_cast<std::size_t>(count * channels));
    fed_ += count;
    if (fed_ < look) return;
    on_picture_(screen_);
    ++taken_;
  }
}

}  // namespace animac
