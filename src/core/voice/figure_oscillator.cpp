#include "core/voice/figure_oscillator.hpp"

#include "core/base/hot.hpp"

namespace animac {
namespace {

constexpr double lowest_key = -36;  // 1 Hz

// After a leap upward the old level aliases, so it must go quickly.
constexpr double leap_fade_s = 0.004;
constexpr double glide_fade_s = 0.02;

// Semitones. Without it, a vibrato at the edge of a level would flutter between two timbres.
constexpr double level_hysteresis = 2;

}  // namespace

void FigureOscillator::steer(const VoiceReading& reading, float last_share, double rate_hz,
                             DetailLevels& levels, const FigureSource* source) noexcept {
  gain_.retarget(last_share, reading.gain);
  if (gain_.is_silent() || (source == nullptr && !is_active())) {
    *this = {};
    return;
  }
  // An idle voice has no pitch, so the last of its gain goes at the old one.
  if (reading.gain == 0) return;
  has_leapt_ |= reading.notes != reading_.notes;
  const double old_key = reading_.key;
  reading_ = reading;
  reading_.key = std::clamp(reading.key, lowest_key, DetailLevels::highest_key);
  if (reading_.key != old_key || !is_active())
    step_ =
        static_cast<Phase>(std::llround(hertz_of_key(reading_.key) / rate_hz * phase_per_cycle));
  if (source != nullptr) change_level(rate_hz, levels, *source);
}

void FigureOscillator::change_level(double rate_hz, DetailLevels& levels,
                                    const FigureSource& source) noexcept {
  const int wanted = DetailLevels::for_key(reading_.key);
  if (!is_active()) {
    levels.acquire(wanted, source);
    level_ = wanted;
  }
  if (wanted == level_) has_leapt_ = false;
  const bool must = wanted > level_;
  const bool may = has_leapt_ || DetailLevels::for_key(reading_.key + level_hysteresis) < level_;
  if (!must && !may) return;

  const auto step_for = [rate_hz](double fade_s) {
    return static_cast<float>(1 / (fade_s * rate_hz));
  };
  if (fade_ < 1) {
    if (must) fade_step_ = step_for(leap_fade_s);
    return;
  }
  levels.acquire(wanted, source);
  const Phase turn =
      levels[wanted].newer().turn_to_match(levels[level_].newer(), source.live.yield);
  phase_ += turn;
  old_lead_ = 0 - turn;
  old_level_ = level_;
  level_ = wanted;
  fade_ = 0;
  fade_step_ = step_for(must && has_leapt_ ? leap_fade_s : glide_fade_s);
}

void FigureOscillator::mark_levels(DetailLevels::Set& in_use) const noexcept {
  if (is_active()) in_use[level_] = true;
  if (fade_ < 1) in_use[old_level_] = true;
}

ANIMAC_HOT void FigureOscillator::process(const DetailLevels& levels, const TickPart& part,
                                          bool has_tints, VoiceTrace& trace,
                                          std::span<StereoSample> sound) noexcept {
  const auto step = static_cast<Phase>(step_ * part.stride);
  levels[level_].read(phase_, step, part, has_tints, trace);
  if (fade_ < 1) {
    VoiceTrace old;
    levels[old_level_].read(phase_ + old_lead_, step, part, has_tints, old);
    fade_in(old, part, has_tints, trace);
  }
  phase_ += static_cast<Phase>(step * part.count);

  const TickPart steps = part;  // copies, which no store can change
  const TickRamp ramp = gain_;
  for (std::size_t i = 0; i < steps.count; ++i) {
    const float gain = ramp.at(steps.share(i));
    sound[i][0] += gain * (trace.point[i].x - trace.centre_x[i]);
    sound[i][1] += gain * (trace.point[i].y - trace.centre_y[i]);
    trace.gain[i] = trace.gain[i] > 0 ? gain : 0;  // a blank drawing takes no part
  }
}

void FigureOscillator::fade_in(const VoiceTrace& old, const TickPart& part, bool has_tints,
                               VoiceTrace& trace) noexcept {
  for (std::size_t i = 0; i < part.count && fade_ < 1; ++i) {
    const float share = smoothstep(fade_);
    trace.point[i] = animac::mix(old.point[i], trace.point[i], share);
    if (has_tints) trace.tint[i] = animac::mix(old.tint[i], trace.tint[i], share);
    for (const auto signal : {&VoiceTrace::centre_x, &VoiceTrace::centre_y, &VoiceTrace::gain})
      (trace.*signal)[i] = mix((old.*signal)[i], (trace.*signal)[i], share);
    fade_ += fade_step_ * static_cast<float>(part.stride);
  }
}

}  // namespace animac
