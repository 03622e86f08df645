#include "app/film/film_writer.hpp"

#include <utility>

#include "app/film/film_encoder.hpp"
#include "app/film/png_sequence.hpp"
#include "platform/cores.hpp"

namespace animac {
namespace {

std::int64_t require_length(std::int64_t samples) {
  if (samples <= 0) throw UsageError("the film would have no length", "give more --seconds");
  return samples;
}

std::unique_ptr<FilmSink> sink_for(PicturePlan plan, const ScreenSetup& scope, std::int64_t samples,
                                   bool has_sound, ChildProcess::WaitCallback on_wait) {
  if (plan.form == PictureFormat::numbered)
    return std::make_unique<PngSequence>(plan.output, plan.pictures_in(samples, scope.rate_hz),
                                         plan.replace);
  plan.in_colour = scope.channel_map.has_colour();
  return std::make_unique<FilmEncoder>(
      plan, has_sound ? std::optional(scope.rate_hz) : std::nullopt, std::move(on_wait));
}

}  // namespace

FilmWriter::FilmWriter(const PicturePlan& plan, const ScreenSetup& scope, std::int64_t samples,
                       std::optional<SoundtrackChannels> soundtrack, std::optional<int> cores,
                       std::function<void(double)> progress)
    : channels_(static_cast<std::size_t>(scope.channel_map.channels)),
      samples_(require_length(samples)),
      soundtrack_(plan.holds_sound() ? soundtrack : std::nullopt),
      progress_(std::move(progress)),
      sink_(sink_for(plan, scope, samples, soundtrack_.has_value(), [this] { report(); })),
      renderer_(plan, scope, cores.value_or(usable_cores()), *sink_, [this] { report(); }),
      camera_(scope, plan, samples, [this](Screen& screen) { renderer_.add_picture(screen); }) {}

void FilmWriter::report() const {
  progress_(static_cast<double>(done_) / static_cast<double>(samples_));
}

void FilmWriter::feed(std::span<const float> shown, std::span<const float> heard) {
  const std::size_t frames = shown.size() / channels_;
  if (frames == 0) return;
  if (soundtrack_) {
    const std::size_t width = heard.size() / frames;
    stereo_.resize(2 * frames);
    for (std::size_t i = 0; i < frames; ++i) {
      stereo_[2 * i] = heard[i * width + soundtrack_->left];
      stereo_[2 * i + 1] = heard[i * width + soundtrack_->right];
    }
    renderer_.add_sound(stereo_);
  }
  camera_.feed(shown);
  done_ += static_cast<std::int64_t>(frames);
  report();
}

void FilmWriter::commit() {
  renderer_.finish();
  sink_->commit();
}

}  // namespace animac
