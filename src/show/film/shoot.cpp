#include "show/film/shoot.hpp"

#include <utility>

#include "show/film/encoder.hpp"
#include "show/film/numbered_pngs.hpp"

namespace animac {

Shoot::Shoot(const PicturePlan& plan, const ScreenSetup& scope, std::int64_t samples,
             std::optional<Soundtrack> soundtrack, std::function<void(double)> progress)
    : channels_(static_cast<std::size_t>(scope.cables.channels)),
      samples_(samples),
      soundtrack_(plan.holds_sound() ? soundtrack : std::nullopt),
      progress_(std::move(progress)),
      mount_(plan),
      camera_(scope, plan, samples, [this](const Picture& picture) { take(picture); }) {
  if (samples <= 0) throw UsageError("the film would have no length", "give more --seconds");
  if (plan.form == PictureForm::numbered) {
    sink_ = std::make_unique<NumberedPngs>(plan.output);
  } else {
    PicturePlan film = plan;
    film.in_colour = scope.cables.has_colour();
    sink_ = std::make_unique<FilmEncoder>(
        film, soundtrack_ ? std::optional(scope.rate_hz) : std::nullopt, [this] { report(); });
  }
}

void Shoot::report() const {
  progress_(static_cast<double>(done_) / static_cast<double>(samples_));
}

void Shoot::take(const Picture& picture) {
  saw_light_ = saw_light_ || std::ranges::max(picture.rgb) > 0;
  sink_->add_picture(mount_.around(picture));
  report();
}

void Shoot::feed(std::span<const float> shown, std::span<const float> heard) {
  const std::size_t frames = shown.size() / channels_;
  if (frames == 0) return;
  if (soundtrack_) {
    const std::size_t width = heard.size() / frames;
    stereo_.resize(2 * frames);
    for (std::size_t i = 0; i < frames; ++i) {
      stereo_[2 * i] = heard[i * width + soundtrack_->left];
      stereo_[2 * i + 1] = heard[i * width + soundtrack_->right];
    }
    sink_->add_sound(stereo_);
  }
  camera_.feed(shown);
  done_ += static_cast<std::int64_t>(frames);
  report();
}

void Shoot::commit() { sink_->commit(); }

}  // namespace animac
