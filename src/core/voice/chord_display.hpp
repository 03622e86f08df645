#pragma once

#include <glm/vec3.hpp>

#include "core/voice/figure_oscillator.hpp"

namespace animac {

// The voices during part of a tick. Only an active oscillator has a trace.
struct Chord {
  std::span<const FigureOscillator, max_voices> oscillators;
  std::span<const VoiceTrace, max_voices> traces;
  TickRamp level;
  bool has_tints;
};

// Adds the figures, and scales the sum down to fit the screen. Writes from sample `first` of `out`.
void sum_chord(const Chord& chord, const TickPart& part, VoiceSamples& out,
               std::size_t first) noexcept;

// Adds one finished chord to another, as if their notes were played together.
void add_chord(const VoiceSamples& other, std::size_t count, VoiceSamples& out,
               Yield yield) noexcept;

// Gives each note a place of its own, from low to high as one reads. The beam takes them in turn,
// with a dark jump between. X and Y buzz at the rate of those rounds, so that is tuned to some
// octaves below the lowest note.
class ChordGrid {
 public:
  ChordGrid(double rate_hz, bool can_blank) noexcept;

  // Once a tick. Figures slide to their places.
  void arrange(std::span<const FigureOscillator, max_voices> oscillators, double tick_s) noexcept;
  void process(const Chord& chord, const TickPart& part, VoiceSamples& out,
               std::size_t first) noexcept;

 private:
  void plan_round(std::span<const FigureOscillator, max_voices> oscillators) noexcept;
  float jump_samples() const noexcept { return move_samples_ + 2 * wait_samples_; }
  void next_turn(std::span<const FigureOscillator, max_voices> oscillators) noexcept;

  double rate_hz_;
  float move_samples_;
  float wait_samples_;  // at each end of a jump, for Z to close and the beam to settle
  std::array<glm::vec3, max_voices> places_{};   // the middle, and a size that is 0 for no place
  std::array<double, max_voices> turns_{};       // their lengths in this round, in samples
  std::array<std::size_t, max_voices> order_{};  // of the voices in it
  std::size_t rank_ = max_voices - 1;
  std::size_t turn_ = 0;
  double turn_left_ = 0;  // samples
  float jump_left_ = 0;
  glm::vec4 jump_from_{0};
  glm::vec4 last_{0};
  bool was_drawing_ = false;
};

}  // namespace animac
