#include "core/voice/figure_oscillator.hpp"

namespace animac {
namespace {

constexpr double lowest_key = -36;  // 1 Hz

// After a leap upward the old level aliases, so it must go quickly.
constexpr double leap_fade_s = 0.004;
constexpr double glide_fade_s = 0.02;

// Semitones. Without it, a vibrato at the edge of a level would flutter between two timbres.
constexpr double level_hysteresis = 2;

struct FigurePoint {
  glm::vec4 point, tint, centre;
};

template <bool HasTints>
FigurePoint figure_at(const DetailLevel& level, Phase phase, std::size_t sample) noexcept {
  const Wavetable& older = level.older();
  const Wavetable& newer = level.newer();
  const Wavetable::Place place = newer.place(phase);
  const float share = level.share(sample);
  return {animac::mix(older.point(place), newer.point(place), share),
          HasTints ? animac::mix(older.tint(place), newer.tint(place), share) : glm::vec4(0),
          animac::mix(older.centre(), newer.centre(), share)};
}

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
  if (!is_active()) level_ = levels.acquire(wanted, source);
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
  const int level = levels.acquire(wanted, source);
  if (level == level_) return;
  const Phase turn = levels[level].newer().turn_to_match(levels[level_].newer());
  phase_ += turn;
  old_lead_ = 0 - turn;
  old_level_ = level_;
  level_ = level;
  fade_ = 0;
  fade_step_ = step_for(must && has_leapt_ ? leap_fade_s : glide_fade_s);
}

void FigureOscillator::mark_levels(DetailLevels::Set& in_use) const noexcept {
  if (is_active()) in_use[level_] = true;
  if (fade_ < 1) in_use[old_level_] = true;
}

void FigureOscillator::process(const DetailLevels& levels, const TickPart& part, bool has_tints,
                               VoiceTrace& trace, std::span<StereoSample> sound) noexcept {
  const auto run = [&]<bool HasTints>() {
    const DetailLevel& level = levels[level_];
    const TickPart steps = part;  // copies, which no store can change
    const TickRamp ramp = gain_;
    const auto step = static_cast<Phase>(step_ * steps.stride);
    Phase phase = phase_;
    for (std::size_t i = 0; i < steps.count; ++i, phase += step) {
      const std::size_t sample = steps.first + i * steps.stride;
      FigurePoint at = figure_at<HasTints>(level, phase, sample);
      if (fade_ < 1) [[unlikely]] {
        const FigurePoint old = figure_at<HasTints>(levels[old_level_], phase + old_lead_, sample);
        const float share = smoothstep(fade_);
        at = {animac::mix(old.point, at.point, share), animac::mix(old.tint, at.tint, share),
              animac::mix(old.centre, at.centre, share)};
        fade_ += fade_step_ * static_cast<float>(steps.stride);
      }
      const float gain = ramp.at(steps.share(i));
      trace.point[i] = at.point;
      if constexpr (HasTints) trace.tint[i] = at.tint;
      trace.gain[i] = at.centre.z > 0 ? gain : 0;  // a blank drawing takes no part
      sound[i][0] += gain * (at.point.x - at.centre.x);
      sound[i][1] += gain * (at.point.y - at.centre.y);
    }
    phase_ = phase;
  };
  has_tints ? run.operator()<true>() : run.operator()<false>();
}

}  // namespace animac
