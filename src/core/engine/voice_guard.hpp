#pragma once

#include "core/beam/samples.hpp"
#include "core/scope/output.hpp"
#include "core/scope/spot_meter.hpp"
#include "core/voice/voice_samples.hpp"

namespace animac {

// The spot killer for a voice, whose frame is not known until it is over. At the frame's start and
// at each note, it measures what has gone out together with what is to come. Z dims what would
// burn. Where Z cannot, the picture is carried round a small copy of the resting track, which
// spreads the light and adds only a low hum to the notes. In a rest the beam drifts out to the
// track.
//
// A frame's samples hold the resting track until `process` replaces them.
class VoiceGuard {
 public:
  // It looks at one sample in every `stride`.
  VoiceGuard(const OutputSetup& setup, std::size_t stride);

  void set_profile(const ScopeProfile& profile) noexcept;
  void reset() noexcept { orbit_ = {}; }
  void start_frame(std::size_t samples, bool is_blacked_out) noexcept;

  // `ahead` has the rest of the frame, from sample `first`.
  void plan(const Samples& frame, std::size_t first, const VoiceSamples& ahead) noexcept;
  void process(const VoiceSamples& voices, std::size_t first, std::size_t count,
               Samples& frame) noexcept;

  bool is_on_track() const noexcept { return orbit_.spread > 0 || orbit_.rest > 0; }

 private:
  // How far the beam is from the picture to the track.
  struct Orbit {
    float rest = 1;
    float spread = 0;
    std::size_t size = 0;  // the index of the spread that it is heading for
    float step = 0;
  };

  // What is known when planning.
  struct Outlook {
    const Samples& frame;
    std::size_t first;
    const VoiceSamples& ahead;
    std::size_t past, total;  // counts of the samples that it looks at
  };

  Orbit heading_for(std::size_t size) const noexcept;
  glm::vec4 move(Orbit& orbit, float samples, const glm::vec4& point, bool is_silent,
                 const glm::vec2& track) const noexcept;
  float foresee(const Outlook& outlook, Orbit orbit, float least) noexcept;
  float peak_load(std::size_t total, float least) noexcept;
  void plan_brightness(const Outlook& outlook) noexcept;
  void plan_orbit(const Outlook& outlook) noexcept;

  double rate_hz_;
  std::size_t stride_;
  bool can_blank_;
  bool has_eyes_;
  bool z_dims_ = false;
  SpotMeter meter_;
  std::vector<float> x_, y_, z_, parallax_, eye_x_;

  std::size_t samples_ = 1;
  bool is_blacked_out_ = false;
  float rest_rise_ = 0;
  float rest_fall_;
  Orbit orbit_;
  float brightness_ = 1;
};

}  // namespace animac
