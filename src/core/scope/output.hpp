#pragma once

#include <span>
#include <vector>

#include "core/base/beam_block.hpp"
#include "core/base/realtime.hpp"
#include "core/scope/corrector.hpp"
#include "core/scope/glide.hpp"
#include "core/scope/profile.hpp"
#include "core/scope/routing.hpp"

namespace animac {

inline constexpr int min_rate_hz = 44100;
inline constexpr int max_rate_hz = 192000;
inline constexpr int max_slow = 64;

// The drive for a slit or a mirror fades in and out over this time, so as not to jolt it.
inline constexpr double drive_fade_s = 0.02;

struct OutputSetup {
  double rate_hz = max_rate_hz;
  Routing routing;
  ScopeProfile profile;
  int slow = 1;  // each frame takes this many times as long
};

// The last stage: turns ideal samples into one display's voltages on the device's channels.
class Output {
 public:
  // [stopped] The rate is within the limits above.
  explicit Output(const OutputSetup& setup);

  // [audio] The default profile passes samples through as they are, with no delay.
  void set_profile(const ScopeProfile& profile) noexcept ANIMAC_NONBLOCKING;

  // [audio] The beam is about to leap, and is to glide there.
  void mark_break() noexcept { glide_.mark_break(); }

  // [audio] Writes `beam.size` interleaved sample frames. Whatever comes in, each sample that goes
  // out is finite and within ±1.
  void process(const BeamBlock& beam, std::span<float> out) noexcept ANIMAC_NONBLOCKING;

 private:
  using Run = std::array<float, Corrector::max_samples>;

  void send(const BeamBlock& beam, float* out) noexcept;
  void complete(BeamBlock& beam) noexcept;
  void fade_drive(const BeamBlock& beam) noexcept;
  void route(const BeamBlock& beam, float* out) noexcept;

  Routing routing_;
  std::vector<const float*> sources_;  // one for each output
  Glide glide_;
  Corrector corrector_;
  bool plain_ = true;
  bool derives_;  // some channel's signal is computed here

  std::array<Run, 3> colours_{};
  Run drive_{};
  int drive_fade_samples_;
  int drive_fade_position_ = 0;  // 0 is silent
};

}  // namespace animac
