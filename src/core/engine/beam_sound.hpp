#pragma once

#include <span>

#include "core/voice/detail_levels.hpp"
#include "core/voice/speaker_filter.hpp"

namespace animac {

// The picture as sound for loudspeakers, whether a voice plays it or it is drawn once a frame.
class BeamSound {
 public:
  static constexpr std::size_t max_samples = 256;

  explicit BeamSound(double rate_hz)
      : rate_hz_(rate_hz),
        declicker_(rate_hz),
        filter_(rate_hz),
        picture_(longest_frame(rate_hz)) {}

  // A frame is of one kind or the other. The results are valid until the next call.
  void start_voice_frame() noexcept;
  std::span<const StereoSample> of_voice(std::span<const StereoSample> sound) noexcept;

  // Once the source's beam has drawn the frame, which is left as it is. In a transition, another
  // piece's voice may be heard with it.
  void start_frame(const FigureSource& source, const FrameTiming& timing,
                   float voice_level = 0) noexcept;
  void start_silent_frame() noexcept { change_to(Origin::none); }
  std::span<const StereoSample> of_frame(std::size_t first, std::size_t count,
                                         std::span<const StereoSample> voice) noexcept;

 private:
  enum class Origin { none, frame, voice };

  // What slopes across a frame.
  struct Trim {
    glm::vec2 centre{0};
    float level = 0;
    float softness = 0;  // the pole of a low-pass
  };

  void change_to(Origin origin) noexcept;
  std::span<const StereoSample> filtered(std::size_t count) noexcept;
  void take_picture(const FigureSource& source, const FrameTiming& timing) noexcept;

  double rate_hz_;
  Declicker declicker_;
  SpeakerFilter filter_;
  Samples picture_;
  Origin origin_ = Origin::none;
  Trim from_, to_;
  float voice_from_ = 0, voice_to_ = 0;
  float share_per_sample_ = 0;
  glm::vec2 softened_{0};
  std::array<StereoSample, max_samples> out_{};
};

}  // namespace animac
