#pragma once

#include "core/base/yield.hpp"
#include "core/engine/resting_circle.hpp"
#include "core/scope/output.hpp"
#include "core/scope/spot_meter.hpp"
#include "core/voice/voice_samples.hpp"

namespace animac {

// The spot killer for a voice, whose frame is not known until it is over. At the frame's start and
// at each note, it measures what has gone out together with what is to come. Z dims what would
// burn. Where Z cannot, the picture is carried round a small circle, which spreads the light and is
// too slow to hear. The beam stays on that in a rest, and goes to the resting track in a blackout.
//
// A frame's samples hold the resting track until `process` replaces them.
class VoiceGuard {
 public:
  // It looks at one sample in every `stride`.
  VoiceGuard(const OutputSetup& setup, std::size_t stride);

  void set_profile(const ScopeProfile& profile) noexcept;
  void reset() noexcept;
  void start_frame(const FrameTiming& timing, bool is_blacked_out, Yield yield) noexcept;

  // `ahead` has the rest of the frame, from sample `first`.
  void plan(const Samples& frame, std::size_t first, const VoiceSamples& ahead) noexcept;
  void process(const VoiceSamples& voices, std::size_t first, std::size_t count,
               Samples& frame) noexcept;

  bool is_on_track() const noexcept { return orbit_.parked > 0; }

 private:
  // Where the beam is, between the picture, the circle and the track. Its spread, which is a share
  // of the circle, settles on the goal through two poles, since a step or a kink would thump.
  struct Orbit {
    std::size_t size = 0;  // an index into a table of goals
    float goal = 0;
    float pace = 0;
    std::array<float, 2> gaps{};  // from the goal to each pole
    float parked = 0;             // 1 is on the track
  };

  // A smaller orbit is watched for a while before it is taken, and for longer each time that the
  // orbit has had to grow. Otherwise a faint note would thump as it hunted between two.
  struct Trial {
    std::size_t size = 1;
    double passed_s = 0;
    double needed_s = 0.08;
  };

  // What is known when planning.
  struct Outlook {
    const Samples& frame;
    std::size_t first;
    const VoiceSamples& ahead;
    std::size_t past, total;  // counts of the samples that it looks at

    bool is_silent() const noexcept;
    float limit() const noexcept;
  };

  Orbit heading_for(std::size_t size, double settling_s) const noexcept;
  Orbit heading_for(std::size_t size) const noexcept;
  glm::vec4 move(Orbit& orbit, float samples, const glm::vec4& point, bool is_silent,
                 const Samples& frame, std::size_t at) const noexcept;
  float foresee(const Outlook& outlook, Orbit orbit, float least) noexcept;
  float peak_load(std::size_t total, float least) noexcept;
  void plan_brightness(const Outlook& outlook) noexcept;
  bool is_safe(const Outlook& outlook, std::size_t size) noexcept;
  bool would_stay_easy(const Outlook& outlook, std::size_t size) noexcept;
  bool passes_trial(const Outlook& outlook) noexcept;
  void plan_orbit(const Outlook& outlook) noexcept;

  double rate_hz_;
  std::size_t stride_;
  bool can_blank_;
  bool has_eyes_;
  bool z_dims_ = false;
  SpotMeter meter_;
  RestingCircle circle_;
  std::vector<float> x_, y_, z_, parallax_, eye_x_;

  Yield yield_;  // for this frame
  std::size_t samples_ = 1;
  bool is_blacked_out_ = false;
  bool is_fresh_ = true;
  float parking_step_;
  float waking_step_;
  Orbit orbit_;
  Trial trial_;
  float brightness_ = 1;
};

}  // namespace animac
