#pragma once

#include "core/voice/detail_levels.hpp"
#include "core/voice/voice_bank.hpp"
#include "core/voice/voice_samples.hpp"

namespace animac {

// Goes round the figure once a cycle, for one voice. As its pitch moves, it fades from one level of
// detail to another.
class FigureOscillator {
 public:
  // Starts a tick, after this share of the last. Without a source it keeps the level that it has.
  void steer(const VoiceReading& reading, float last_share, double rate_hz, DetailLevels& levels,
             const FigureSource* source) noexcept;

  // Also adds to `sound`.
  void process(const DetailLevels& levels, const TickPart& part, bool has_tints, VoiceTrace& trace,
               std::span<StereoSample> sound) noexcept;

  bool is_active() const noexcept { return level_ != no_level; }
  void mark_levels(DetailLevels::Set& in_use) const noexcept;

  const VoiceReading& reading() const noexcept { return reading_; }
  double cycle_samples() const noexcept { return phase_per_cycle / step_; }

 private:
  static constexpr int no_level = -1;

  void change_level(double rate_hz, DetailLevels& levels, const FigureSource& source) noexcept;
  void fade_in(const VoiceTrace& old, const TickPart& part, bool has_tints,
               VoiceTrace& trace) noexcept;

  VoiceReading reading_;
  TickRamp gain_;
  Phase phase_ = 0;
  Phase step_ = 1;
  int level_ = no_level;
  bool has_leapt_ = false;  // to a new note, and has yet to reach that note's own level

  int old_level_ = no_level;
  Phase old_lead_ = 0;  // of its phase
  float fade_ = 1;
  float fade_step_ = 0;
};

}  // namespace animac
