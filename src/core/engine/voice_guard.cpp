#include "core/engine/voice_guard.hpp"

#include <utility>

#include "core/base/paced_yield.hpp"
#include "core/beam/beam.hpp"

namespace animac {
namespace {

constexpr float easy_load = 0.07F;  // low enough to try a smaller orbit

// Time constants. A dark beam is in no hurry to rest, but must be back at once for a note.
constexpr double gentle_s = 0.006;
constexpr double sudden_s = 0.002;
constexpr double drifting_s = 0.06;

struct OrbitSize {
  float spread;  // as a multiple of the one for a rest
  double settling_s;
};

// From the quietest to the safest.
constexpr auto orbit_sizes = std::to_array<OrbitSize>({{0, gentle_s},
                                                       {0.12F, gentle_s},
                                                       {0.25F, gentle_s},
                                                       {0.5F, gentle_s},
                                                       {1, gentle_s},
                                                       {1.5F, gentle_s},
                                                       {2, gentle_s},
                                                       {2, sudden_s},
                                                       {1000, sudden_s}});
constexpr std::size_t resting_size = 4;

constexpr double parking_s = 0.02;

std::size_t looks_in(std::size_t samples, std::size_t stride) noexcept {
  return (samples + stride - 1) / stride;
}

}  // namespace

bool VoiceGuard::Outlook::is_silent() const noexcept {
  return std::ranges::all_of(std::span(ahead.size).first(total - past),
                             [](float size) { return size == 0; });
}

float VoiceGuard::Outlook::limit() const noexcept { return past > 0 ? most_load : aimed_load; }

VoiceGuard::VoiceGuard(const OutputSetup& setup, std::size_t stride)
    : rate_hz_(setup.rate_hz),
      stride_(stride),
      can_blank_(setup.routing.can_blank()),
      has_eyes_(setup.routing.has_stereo()),
      meter_(rate_hz_ / static_cast<double>(stride), longest_frame(rate_hz_) / stride + 2),
      circle_(rate_hz_, longest_frame(rate_hz_)),
      x_(longest_frame(rate_hz_) / stride + 2 + Samples::slack),
      y_(x_),
      z_(x_),
      parallax_(x_),
      eye_x_(x_),
      parking_step_(static_cast<float>(1 / (parking_s * rate_hz_))),
      waking_step_(static_cast<float>(1 / (declick_s * rate_hz_))) {
  set_profile(setup.profile);
}

void VoiceGuard::set_profile(const ScopeProfile& profile) noexcept {
  const ScopeProfile safe = within_limits(profile);
  z_dims_ = can_blank_ && can_z_dim(safe);
  meter_.set_profile(safe);
  circle_.set_profile(safe, z_dims_);
}

void VoiceGuard::reset() noexcept {
  circle_.reset();
  is_fresh_ = true;
  trial_ = {};
}

void VoiceGuard::start_frame(const FrameTiming& timing, bool is_blacked_out, Yield yield) noexcept {
  yield_ = yield;
  samples_ = timing.samples;
  is_blacked_out_ = is_blacked_out;
  circle_.start_frame(timing);
  yield_();
  if (std::exchange(is_fresh_, false)) {
    orbit_ = {.size = resting_size,
              .goal = circle_.resting_spread(),
              .parked = is_blacked_out ? 1.0F : 0};
  }
  constexpr float settled = 1e-6F;
  if (std::abs(orbit_.gaps[0]) + std::abs(orbit_.gaps[1]) < settled) orbit_.gaps = {};
}

VoiceGuard::Orbit VoiceGuard::heading_for(std::size_t size, double settling_s) const noexcept {
  Orbit orbit = orbit_;
  orbit.size = size;
  orbit.goal = std::min(orbit_sizes[size].spread * circle_.resting_spread(), 1.0F);
  orbit.pace = static_cast<float>(1 / (settling_s * rate_hz_));
  for (float& gap : orbit.gaps) gap += orbit_.goal - orbit.goal;
  return orbit;
}

VoiceGuard::Orbit VoiceGuard::heading_for(std::size_t size) const noexcept {
  return heading_for(size, orbit_sizes[size].settling_s);
}

// Gives X, Y and Z, and then what is left of the picture's size.
inline glm::vec4 VoiceGuard::move(Orbit& orbit, float samples, const glm::vec4& point,
                                  bool is_silent, const Samples& frame,
                                  std::size_t at) const noexcept {
  auto& [first, second] = orbit.gaps;
  first -= samples * orbit.pace * first;
  second += samples * orbit.pace * (first - second);
  const float spread = orbit.goal + second;
  const float kept = 1 - spread * circle_.reach();
  const glm::vec2 carried = kept * glm::vec2(point) + spread * circle_.at(at);
  if (!is_blacked_out_ && orbit.parked == 0) return {carried, saturate(point.z), kept};

  const float step = !is_silent ? -waking_step_ : is_blacked_out_ ? parking_step_ : -parking_step_;
  orbit.parked = saturate(orbit.parked + samples * step);
  const float awake = 1 - smoothstep(orbit.parked);
  return {animac::mix(glm::vec2(frame.x[at], frame.y[at]), carried, awake),
          is_blacked_out_ ? 0 : awake * saturate(point.z), awake * kept};
}

float VoiceGuard::peak_load(std::size_t total, float least) noexcept {
  float peak = 0;
  const auto measure = [&](const std::vector<float>& x) {
    const SpotMeter::Path path{x.data(), x_.data(), y_.data(), z_dims_ ? z_.data() : nullptr,
                               total};
    for (const SpotMeter::Load& load : meter_.measure(path, least, yield_))
      peak = std::max(peak, load.share);
    yield_();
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
  const VoiceSamples& ahead = outlook.ahead;
  const std::size_t past = outlook.past;
  each_sample(outlook.total - past, yield_, [&](std::size_t i) {
    const std::size_t sample = outlook.first + i * stride_;
    const glm::vec4 moved = move(orbit, static_cast<float>(stride_), ahead.point[i],
                                 ahead.size[i] == 0, outlook.frame, sample);
    x_[past + i] = moved.x;
    y_[past + i] = moved.y;
    z_[past + i] = moved.z;
    parallax_[past + i] = moved.w * ahead.tint[i].w;
  });
  return peak_load(outlook.total, least);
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
  orbit_ = outlook.is_silent() ? heading_for(resting_size, drifting_s) : heading_for(0, sudden_s);
  const float limit = outlook.limit();
  const float load = foresee(outlook, orbit_, limit);
  if (load <= limit) return;
  constexpr float least_spent = 0.02F;
  std::fill(&z_[outlook.past], &z_[outlook.total], 0.0F);
  const float spent =
      outlook.past > 0 ? std::max(peak_load(outlook.total, least_spent), least_spent) : 0;
  brightness_ = saturate((limit - spent) / load);
}

bool VoiceGuard::is_safe(const Outlook& outlook, std::size_t size) noexcept {
  return foresee(outlook, heading_for(size), outlook.limit()) <= outlook.limit();
}

bool VoiceGuard::would_stay_easy(const Outlook& outlook, std::size_t size) noexcept {
  Orbit settled = heading_for(size);
  settled.gaps = {};
  return foresee(outlook, settled, easy_load) <= easy_load;
}

// Every smaller size has its turn, since a figure may gather its light on one and not on the next.
bool VoiceGuard::passes_trial(const Outlook& outlook) noexcept {
  if (outlook.past > 0 || orbit_.size <= 1) return false;
  if (trial_.size < orbit_.size && would_stay_easy(outlook, trial_.size)) {
    trial_.passed_s += static_cast<double>(samples_) / rate_hz_;
    return trial_.passed_s >= trial_.needed_s && is_safe(outlook, trial_.size);
  }
  trial_.size = trial_.size + 1 < orbit_.size ? trial_.size + 1 : 1;
  trial_.passed_s = 0;
  return false;
}

void VoiceGuard::plan_orbit(const Outlook& outlook) noexcept {
  constexpr double longest_trial_s = 4;
  std::size_t size = orbit_.size;
  const bool is_silent = outlook.is_silent();
  if (size == 0 || is_silent) trial_ = {};
  if (size > 0 && !is_silent && would_stay_easy(outlook, 0) && is_safe(outlook, 0)) {
    size = 0;
  } else if (is_silent && is_safe(outlook, resting_size)) {
    size = resting_size;
  } else if (!is_silent && passes_trial(outlook)) {
    size = trial_.size;
  } else if (!is_safe(outlook, size)) {
    // A note that starts on the circle of a rest may do better on a smaller one.
    const bool is_new = !is_silent && trial_.needed_s == Trial().needed_s;
    size = is_new ? 1 : std::min(size + 1, orbit_sizes.size() - 1);
    while (size + 1 < orbit_sizes.size() && !is_safe(outlook, size)) ++size;
    trial_ = {.needed_s = std::min(3 * trial_.needed_s, longest_trial_s)};
  }
  orbit_ = heading_for(size);
}

void VoiceGuard::process(const VoiceSamples& voices, std::size_t first, std::size_t count,
                         Samples& frame) noexcept {
  Orbit orbit = orbit_;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t at = first + i;
    const glm::vec4 moved = move(orbit, 1, voices.point[i], voices.size[i] == 0, frame, at);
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
