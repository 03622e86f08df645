#include "core/motion/tempo.hpp"

#include "core/base/maths.hpp"

namespace animac {
namespace {

constexpr double catch_up_s = 0.1;
constexpr double least_span_s = 0.15;  // over less, buffer jitter would swamp the tempo

double longest_wait_s(int per_beat) noexcept { return 0.25 + 2.5 / per_beat; }

// How far the beat has come, this long after it began to close a gap to a steady line.
double beats_along(double since_s, double beats_per_s, double gap_beats) noexcept {
  return beats_per_s * since_s - gap_beats * decay(std::max(since_s, 0.0), catch_up_s);
}

}  // namespace

double Tempo::beats_at(double time_s) const noexcept {
  if (!beat_position_.running) return beat_position_.beats;
  const double beats = line_beats_ + beats_along(time_s - line_s_, beats_per_s_, gap_beats_);
  return std::max(beats, beat_position_.beats);
}

void Tempo::rebase(double time_s, double beats) noexcept {
  line_s_ = time_s;
  line_beats_ = beat_position_.beats = beats;
  gap_beats_ = 0;
}

// Fits the tempo by least squares to the last two beats, or four taps, and returns the fitted time
// of the latest pulse.
double Tempo::fit(double time_s) noexcept {
  const int count = std::min(pulses_, std::max(2 * per_beat_, 4));
  if (time_s - pulses_s_[count - 1] < least_span_s) return time_s;
  const double middle = (count - 1) / 2.0;
  double mean_age_s = 0;
  double moment = 0;
  for (int i = 0; i < count; ++i) {
    mean_age_s += (time_s - pulses_s_[i]) / count;
    moment += (time_s - pulses_s_[i]) * (i - middle);
  }
  const double period_s = 12 * moment / (count * (count * count - 1));
  beats_per_s_ = std::clamp(1 / (period_s * per_beat_), 10 / 60.0, 1000 / 60.0);
  beat_position_.measured = true;
  return time_s - mean_age_s + middle * period_s;
}

void Tempo::pulse(double time_s, int per_beat, SyncSource source) noexcept {
  // Not `beats_at`, which never goes back: with a lead, a pulse may be older than the last frame.
  const double before = line_beats_ + beats_along(time_s - line_s_, beats_per_s_, gap_beats_);
  beat_position_.source = source;
  source_until_s_ = time_s + longest_wait_s(per_beat);
  if (per_beat != per_beat_ || std::abs(time_s - pulses_s_[0]) > longest_wait_s(per_beat))
    pulses_ = 0;
  per_beat_ = per_beat;
  std::shift_right(pulses_s_.begin(), pulses_s_.end(), 1);
  pulses_s_[0] = time_s;
  pulses_ = std::min(pulses_ + 1, static_cast<int>(pulses_s_.size()));
  const double due_s = fit(time_s);
  if (!beat_position_.running) return;  // a clock that ticks on while stopped still gives the tempo

  if (time_s - expected_s_ > longest_wait_s(per_beat)) next_beats_ = before;
  next_beats_ = std::round(next_beats_ * per_beat) / per_beat;
  line_s_ = time_s;
  line_beats_ = next_beats_ + beats_per_s_ * (time_s - due_s);
  gap_beats_ = line_beats_ - before;
  next_beats_ += 1.0 / per_beat;
  expected_s_ = time_s;
}

void Tempo::locate(double time_s, double beats) noexcept {
  rebase(time_s, beats);
  next_beats_ = beats;
  expected_s_ = time_s;
  ++beat_position_.jump_count;
}

void Tempo::stop(double time_s) noexcept {
  if (!beat_position_.running) return;
  beat_position_.beats = beats_at(time_s);
  if (time_s - expected_s_ > longest_wait_s(std::max(per_beat_, 1)))
    next_beats_ = beat_position_.beats;
  beat_position_.running = false;
}

void Tempo::resume(double time_s) noexcept {
  if (beat_position_.running) return;
  beat_position_.running = true;
  rebase(time_s, beat_position_.beats);
  expected_s_ = time_s;
}

// Rounding in the host's position depends on its block size, so so small an error is ignored.
void Tempo::follow(double time_s, double beats, double bpm, bool running) noexcept {
  constexpr double rounding_beats = 1e-6;
  constexpr double least_jump_beats = 1.0 / 16;  // above what a tempo ramp drifts in one block
  const double expected = beat_position_.running ? line_beats_ + beats_per_s_ * (time_s - line_s_)
                                                 : beat_position_.beats;
  // A loop takes the time back too, and so stays on the line.
  const double error = std::max(std::abs(beats - expected), beat_position_.beats - beats);
  beat_position_.measured = true;
  beat_position_.source = SyncSource::host;
  source_until_s_ = time_s + longest_wait_s(1);
  if (error < rounding_beats && bpm / 60 == beats_per_s_ && running == beat_position_.running)
    return;
  if (error > least_jump_beats) ++beat_position_.jump_count;
  beat_position_.running = running;
  beats_per_s_ = bpm / 60;
  rebase(time_s, beats);
}

void Tempo::archive(StateArchive& state) {
  if (!state.open("tempo")) return;
  state(beat_position_.beats, beat_position_.running, line_s_, line_beats_, gap_beats_,
        beats_per_s_, asked_bpm_, beat_position_.bpm);
  state.bounded(beat_position_.jump_count, 0, BeatPosition::max_jumps);
  beats_per_s_ = std::clamp(beats_per_s_, 0.0, 1000.0);
}

BeatPosition Tempo::advance(double time_s, double asked_bpm) noexcept {
  beat_position_.beats = beats_at(time_s);
  if (beat_position_.measured) {
    asked_bpm_ = static_cast<float>(60 * beats_per_s_);  // rounded as a parameter is
  } else if (asked_bpm != asked_bpm_) {
    asked_bpm_ = asked_bpm;
    rebase(time_s, beat_position_.beats);
    beats_per_s_ = asked_bpm / 60;
    if (beat_position_.source == SyncSource::tap) beat_position_.source = SyncSource::internal;
  }
  if (beat_position_.source != SyncSource::tap && time_s > source_until_s_)
    beat_position_.source = SyncSource::internal;
  beat_position_.bpm = 60 * beats_per_s_;
  const BeatPosition beat_position = beat_position_;
  beat_position_.measured = false;
  return beat_position;
}

}  // namespace animac
