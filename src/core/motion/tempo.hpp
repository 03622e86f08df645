#pragma once

#include <array>
#include <cstdint>

#include "core/base/state_archive.hpp"

namespace animac {

// What the beat keeps to. `pulses` come from a control, such as a gate.
enum class SyncSource : std::uint8_t { internal, tap, midi_clock, pulses, host };

// The musical position and tempo.
struct BeatPosition {
  static constexpr int max_jumps = 1 << 30;

  double beats = 0;
  double bpm = 0;
  bool running = true;
  bool measured = false;  // pulses have set `bpm` since the last frame
  int jump_count = 0;     // counts starts and song positions, the only times that `beats` jumps
  SyncSource source = SyncSource::internal;
};

// Counts beats, freely or following pulses from a MIDI clock, a gate or tap tempo. When the pulses
// end it continues at their tempo.
class Tempo {
 public:
  explicit Tempo(double bpm) noexcept : asked_bpm_(bpm), beats_per_s_(bpm / 60) {}

  void pulse(double time_s, int per_beat, SyncSource source = SyncSource::pulses) noexcept;
  void locate(double time_s, double beats) noexcept;  // the next pulse falls on this beat
  void stop(double time_s) noexcept;
  void resume(double time_s) noexcept;
  // Keeps to a host's transport, which says where it is at this time.
  void follow(double time_s, double beats, double bpm, bool running) noexcept;

  // A change of `asked_bpm` sets the tempo. After a measured tempo, pass that one in from then on.
  BeatPosition advance(double time_s, double asked_bpm) noexcept;

  // What `advance` would return with the tempo unchanged.
  BeatPosition beat_position_at(double time_s) const noexcept {
    return Tempo(*this).advance(time_s, asked_bpm_);
  }

  // Past pulses are left out: a clock is measured again within a beat.
  void archive(StateArchive& state);

 private:
  double beats_at(double time_s) const noexcept;
  void rebase(double time_s, double beats) noexcept;
  double fit(double time_s) noexcept;

  double asked_bpm_;
  BeatPosition beat_position_;

  // The beat count follows a line. When a pulse moves the line, the count converges on it smoothly.
  double line_s_ = 0;
  double line_beats_ = 0;
  double beats_per_s_;
  double gap_beats_ = 0;

  std::array<double, 48> pulses_s_{};  // the latest first
  int pulses_ = 0;
  int per_beat_ = 0;
  double next_beats_ = 0;      // the beat of the next pulse,
  double expected_s_ = -1e9;   // unless it comes long after this
  double source_until_s_ = 0;  // when a silent source is taken to have gone
};

}  // namespace animac
