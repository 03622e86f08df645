#include "core/engine/beam_sound.hpp"

#include <glm/geometric.hpp>
#include <utility>

#include "core/base/paced_yield.hpp"
#include "core/beam/picture_mix.hpp"

namespace animac {
namespace {

// The jumps between two pieces are sharper than anything in either, and would tick in every frame.
float softness_of(const PictureMix* mix, double rate_hz) noexcept {
  constexpr double time_constant_s = 60e-6;
  constexpr float onset = 0.03F;  // of the transition
  if (mix == nullptr) return 0;
  return static_cast<float>(decay(1 / rate_hz, time_constant_s)) *
         saturate(std::min(mix->progress, 1 - mix->progress) / onset);
}

}  // namespace

void BeamSound::change_to(Origin origin) noexcept {
  if (std::exchange(origin_, origin) != origin) declicker_.mark_break();
}

// A voice starts from silence by itself, and its first note must not be dulled.
void BeamSound::start_voice_frame() noexcept {
  if (std::exchange(voice_to_, 0.0F) > 0.5F || origin_ == Origin::none) origin_ = Origin::voice;
  change_to(Origin::voice);
}

std::span<const StereoSample> BeamSound::of_voice(std::span<const StereoSample> sound) noexcept {
  for (std::size_t i = 0; i < sound.size(); ++i) out_[i] = declicker_.process(sound[i], false);
  return filtered(sound.size());
}

std::span<const StereoSample> BeamSound::filtered(std::size_t count) noexcept {
  const std::span<StereoSample> sound = std::span(out_).first(count);
  filter_.process(sound);
  return sound;
}

// A frame that rests for part of its time would buzz, so it is heard without the rest. Only
// behind a slit or a mirror, or once the spot killer has shortened it, must it be drawn again.
void BeamSound::take_picture(const FigureSource& source, const FrameTiming& timing) noexcept {
  Beam& beam = *source.beam;
  if (const std::span<const glm::vec2> unfaded = beam.unfaded(); !unfaded.empty()) {
    each_sample(unfaded.size(), source.live.yield, [&](std::size_t i) {
      picture_.x[i] = unfaded[i].x;
      picture_.y[i] = unfaded[i].y;
    });
  } else if (beam.rests()) {
    std::swap(beam.samples(), picture_);
    beam.draw_unfaded(*source.values, timing, source.live);
    std::swap(beam.samples(), picture_);
  } else {
    std::copy_n(beam.samples().x.begin(), timing.samples, picture_.x.begin());
    std::copy_n(beam.samples().y.begin(), timing.samples, picture_.y.begin());
  }
}

// The figure's centre is taken out here, since a filter would thump as it settled.
void BeamSound::start_frame(const FigureSource& source, const FrameTiming& timing,
                            float voice_level) noexcept {
  const std::size_t count = timing.samples;
  const bool joins_voice = origin_ == Origin::voice && voice_level > 0;
  voice_from_ = joins_voice ? 1 : voice_to_;
  voice_to_ = voice_level;
  if (voice_from_ > 0 && voice_to_ == 0) declicker_.mark_break();
  share_per_sample_ = 1 / static_cast<float>(std::max<std::size_t>(count, 1));
  if (source.beam->samples().resting_pace > 0 || count == 0) return start_silent_frame();
  take_picture(source, timing);
  const float level = source.level * (*source.values)[param_id("voice.level")];
  glm::vec2 sum(0);
  each_sample(count, source.live.yield, [&](std::size_t i) {
    sum += glm::vec2(safe_sample(picture_.x[i]), safe_sample(picture_.y[i]));
  });
  from_ =
      std::exchange(to_, {sum * share_per_sample_, level, softness_of(source.live.mix, rate_hz_)});
  constexpr float farthest_slope = 0.1F;  // further is a leap, as to another piece
  if (origin_ == Origin::frame && glm::distance(from_.centre, to_.centre) < farthest_slope) return;
  from_ = to_;
  origin_ = Origin::frame;
  if (joins_voice) {
    from_.level = 0;
  } else {
    declicker_.mark_break();
  }
}

std::span<const StereoSample> BeamSound::of_frame(std::size_t first, std::size_t count,
                                                  std::span<const StereoSample> voice) noexcept {
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t at = first + i;
    const float share = static_cast<float>(at) * share_per_sample_;
    const glm::vec2 place(safe_sample(picture_.x[at]), safe_sample(picture_.y[at]));
    const glm::vec2 sound = (place - animac::mix(from_.centre, to_.centre, share)) *
                            (origin_ == Origin::frame ? mix(from_.level, to_.level, share) : 0);
    softened_ = animac::mix(sound, softened_, mix(from_.softness, to_.softness, share));
    glm::vec2 sum = softened_;
    if (!voice.empty())
      sum += mix(voice_from_, voice_to_, share) * glm::vec2(voice[i][0], voice[i][1]);
    out_[i] = declicker_.process({sum.x, sum.y}, false);
  }
  return filtered(count);
}

}  // namespace animac
