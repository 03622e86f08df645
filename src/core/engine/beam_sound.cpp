#include "core/engine/beam_sound.hpp"

#include <glm/geometric.hpp>
#include <utility>

namespace animac {

void BeamSound::change_to(Origin origin) noexcept {
  if (std::exchange(origin_, origin) != origin) declicker_.mark_break();
}

// A voice starts from silence by itself, and its first note must not be dulled.
void BeamSound::start_voice_frame() noexcept {
  if (origin_ == Origin::none) origin_ = Origin::voice;
  change_to(Origin::voice);
}

std::span<const StereoSample> BeamSound::of_voice(std::span<const StereoSample> sound) noexcept {
  for (std::size_t i = 0; i < sound.size(); ++i)
    out_[i] = filter_.process(declicker_.process(sound[i], false));
  return std::span(out_).first(sound.size());
}

// A frame that rests for part of its time would buzz, so it is drawn again without the rest.
void BeamSound::take_picture(const FigureSource& source, const FrameTiming& timing) noexcept {
  Beam& beam = *source.beam;
  if (beam.rests()) {
    std::swap(beam.samples(), picture_);
    beam.draw_unfaded(*source.values, timing, source.live);
    std::swap(beam.samples(), picture_);
  } else {
    std::copy_n(beam.samples().x.begin(), timing.samples, picture_.x.begin());
    std::copy_n(beam.samples().y.begin(), timing.samples, picture_.y.begin());
  }
}

// The figure's centre is taken out here, since a filter would thump as it settled.
void BeamSound::start_frame(const FigureSource& source, const FrameTiming& timing) noexcept {
  const std::size_t count = timing.samples;
  if (source.beam->samples().resting_pace > 0 || count == 0) return start_silent_frame();
  take_picture(source, timing);
  const float level = source.level * (*source.values)[param_id("voice.level")];
  share_per_sample_ = 1 / static_cast<float>(count);
  glm::vec2 sum(0);
  for (std::size_t i = 0; i < count; ++i)
    sum += glm::vec2(safe_sample(picture_.x[i]), safe_sample(picture_.y[i]));
  from_ = std::exchange(to_, {sum * share_per_sample_, level});
  constexpr float farthest_slope = 0.1F;  // further is a leap, as to another piece
  if (origin_ == Origin::frame && glm::distance(from_.centre, to_.centre) < farthest_slope) return;
  from_ = to_;
  origin_ = Origin::frame;
  declicker_.mark_break();
}

std::span<const StereoSample> BeamSound::of_frame(std::size_t first, std::size_t count) noexcept {
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t at = first + i;
    const float share = static_cast<float>(at) * share_per_sample_;
    const glm::vec2 place(safe_sample(picture_.x[at]), safe_sample(picture_.y[at]));
    const glm::vec2 sound = (place - animac::mix(from_.centre, to_.centre, share)) *
                            (origin_ == Origin::frame ? mix(from_.level, to_.level, share) : 0);
    out_[i] = filter_.process(declicker_.process({sound.x, sound.y}, false));
  }
  return std::span(out_).first(count);
}

}  // namespace animac
