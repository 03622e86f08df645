#include "core/engine/voice_guard.hpp"

#include "core/beam/beam.hpp"

namespace animac {
namespace {

// As shares of a full beam. A plan made in mid-frame cannot undo the light that has gone out, and
// so may go nearer to the tenth that is allowed.
constexpr float planned_load = 0.085F;
constexpr float replanned_load = 0.095F;
constexpr float easy_load = 0.07F;  // low enough to try a smaller orbit

constexpr std::array<float, 7> orbit_spreads{0, 0.03F, 0.06F, 0.12F, 0.25F, 0.5F, 1};

// The track is a loud hum on X and Y, so the short gaps in a melody get little of it.
constexpr double to_track_s = 0.25;
constexpr double blackout_to_track_s = 0.02;

std::size_t looks_in(std::size_t samples, std::size_t stride) noexcept {
  return (samples + stride - 1) / stride;
}

}  // namespace

VoiceGuard::VoiceGuard(const OutputSetup& setup, std::size_t stride)
    : rate_hz_(setup.rate_hz),
      stride_(stride),
      can_blank_(setup.routing.can_blank()),
      has_eyes_(setup.routing.has_stereo()),
      meter_(rate_hz_ / static_cast<double>(stride), longest_frame(rate_hz_) / stride + 2),
      x_(longest_frame(rate_hz_) / stride + 2 + Samples::slack),
      y_(x_),
      z_(x_),
      parallax_(x_),
      eye_x_(x_),
      rest_fall_(static_cast<float>(1 / (declick_s * rate_hz_))) {
  set_profile(setup.profile);
}

void VoiceGuard::set_profile(const ScopeProfile& profile) noexcept {
  const ScopeProfile safe = within_limits(profile);
  z_dims_ = can_blank_ && safe.z.droop_hz == 0 && !is_z_too_weak(safe);
  meter_.set_profile(safe);
}

void VoiceGuard::start_frame(std::size_t samples, bool is_blacked_out) noexcept {
  samples_ = samples;
  is_blacked_out_ = is_blacked_out;
  rest_rise_ =
      static_cast<float>(1 / ((is_blacked_out ? blackout_to_track_s : to_track_s) * rate_hz_));
}

// It takes a frame to get there, since a step would thump.
VoiceGuard::Orbit VoiceGuard::heading_for(std::size_t size) const noexcept {
  return {orbit_.rest, orbit_.spread, size,
          std::abs(orbit_spreads[size] - orbit_.spread) / static_cast<float>(samples_)};
}

// Gives X, Y and Z, and then what is left of the picture's size.
glm::vec4 VoiceGuard::move(Orbit& orbit, float samples, const glm::vec4& point, bool is_silent,
                           const glm::vec2& track) const noexcept {
  const float reach = samples * orbit.step;
  orbit.spread = std::clamp(orbit_spreads[orbit.size], orbit.spread - reach, orbit.spread + reach);
  orbit.rest = saturate(orbit.rest + samples * (is_silent ? rest_rise_ : -rest_fall_));
  const float awake = 1 - smoothstep(orbit.rest);
  const float kept = awake * (1 - orbit.spread);
  return {kept * point.x + (1 - kept) * track.x, kept * point.y + (1 - kept) * track.y,
          is_blacked_out_ ? 0 : awake * saturate(point.z), kept};
}

float VoiceGuard::peak_load(std::size_t total, float least) noexcept {
  float peak = 0;
  const auto measure = [&](const std::vector<float>& x) {
    const SpotMeter::Path path{x.data(), x_.data(), y_.data(), z_dims_ ? z_.data() : nullptr,
                               total};
    for (const SpotMeter::Load& load : meter_.measure(path, least))
      peak = std::max(peak, load.share);
  };
  measure(x_);
  for (const float side : {-1.0F, 1.0F}) {
    if (!has_eyes_) break;
    for (std::size_t i = 0; i < total; ++i) eye_x_[i] = x_[i] + side * parallax_[i];
    measure(eye_x_);
  }
  return peak;
}

// The frame's greatest load with this orbit. One below `least` may read as less than it is.
float VoiceGuard::foresee(const Outlook& outlook, Orbit orbit, float least) noexcept {
  const auto& [frame, first, ahead, past, total] = outlook;
  for (std::size_t i = 0; i < total - past; ++i) {
    const std::size_t sample = first + i * stride_;
    const glm::vec4 moved = move(orbit, static_cast<float>(stride_), ahead.point[i],
                                 ahead.size[i] == 0, {frame.x[sample], frame.y[sample]});
    x_[past + i] = moved.x;
    y_[past + i] = moved.y;
    z_[past + i] = moved.z;
    parallax_[past + i] = moved.w * ahead.tint[i].w;
  }
  return peak_load(total, least);
}

void VoiceGuard::plan(const Samples& frame, std::size_t first, const VoiceSamples& ahead) noexcept {
  const std::size_t past = first / stride_;
  for (std::size_t i = 0; i < past; ++i) {
    const std::size_t sample = i * stride_;
    x_[i] = frame.x[sample];
    y_[i] = frame.y[sample];
    z_[i] = frame.z[sample];
    parallax_[i] = has_eyes_ ? frame.x_right[sample] - frame.x[sample] : 0;
  }
  const Outlook outlook{frame, first, ahead, past, past + looks_in(samples_ - first, stride_)};
  brightness_ = 1;
  z_dims_ ? plan_brightness(outlook) : plan_orbit(outlook);
}

void VoiceGuard::plan_brightness(const Outlook& outlook) noexcept {
  orbit_ = heading_for(0);
  const float limit = outlook.past > 0 ? replanned_load : planned_load;
  const float load = foresee(outlook, orbit_, limit);
  if (load <= limit) return;
  constexpr float least_spent = 0.02F;
  std::fill(&z_[outlook.past], &z_[outlook.total], 0.0F);
  const float spent =
      outlook.past > 0 ? std::max(peak_load(outlook.total, least_spent), least_spent) : 0;
  brightness_ = saturate((limit - spent) / load);
}

void VoiceGuard::plan_orbit(const Outlook& outlook) noexcept {
  const float limit = outlook.past > 0 ? replanned_load : planned_load;
  const auto is_safe = [&](std::size_t size) {
    return foresee(outlook, heading_for(size), limit) <= limit;
  };
  const auto would_stay_safe = [&](std::size_t size) {
    return foresee(outlook, {orbit_.rest, orbit_spreads[size], size}, easy_load) <= easy_load &&
           is_safe(size);
  };
  std::size_t size = orbit_.size;
  if (size > 0 && would_stay_safe(0)) {
    size = 0;
  } else if (size > 1 && would_stay_safe(size - 1)) {
    --size;
  } else {
    while (size + 1 < orbit_spreads.size() && !is_safe(size)) ++size;
  }
  orbit_ = heading_for(size);
}

void VoiceGuard::process(const VoiceSamples& voices, std::size_t first, std::size_t count,
                         Samples& frame) noexcept {
  Orbit orbit = orbit_;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t at = first + i;
    const glm::vec4 moved =
        move(orbit, 1, voices.point[i], voices.size[i] == 0, {frame.x[at], frame.y[at]});
    frame.x[at] = moved.x;
    frame.y[at] = moved.y;
    frame.z[at] = moved.z * brightness_;
    frame.depth[at] = moved.w * voices.point[i].w;
    if (!has_eyes_) continue;
    frame.x_left[at] = moved.x - moved.w * voices.tint[i].w;
    frame.x_right[at] = moved.x + moved.w * voices.tint[i].w;
  }
  orbit_ = orbit;
}

}  // namespace animac
