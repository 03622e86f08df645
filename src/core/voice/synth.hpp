#pragma once

#include "core/voice/chord_display.hpp"

namespace animac {

// Plays the figure for each voice of a bank. Its drawings and phases outlast a change of program,
// so one figure fades into the next. Samples count from the frame's first, and come in order.
class Synth {
 public:
  // Only with `has_tints` are colours and the eyes' parallax computed.
  Synth(double rate_hz, bool can_blank, bool has_tints);

  // Looking ahead takes one sample in this many, which is about 48,000 a second.
  std::size_t stride() const noexcept { return stride_; }

  // Its first frame sets off from this share of its size.
  void reset(float level = 1) noexcept;
  // What the source refers to lasts for the frame.
  void start_frame(const FigureSource& source, const FrameTiming& timing) noexcept;

  // Call at the frame's first sample, and wherever the bank has been given an event.
  void follow(const VoiceBank& voices, std::size_t sample) noexcept;
  // Straight after that: what is to come if there is no further event. It changes nothing.
  void look_ahead(const VoiceBank& voices, std::size_t first, std::size_t count,
                  VoiceSamples& out) noexcept;
  void process(const VoiceBank& voices, std::size_t first, std::size_t count,
               VoiceSamples& out) noexcept;

 private:
  struct State {
    ChordGrid grid;
    std::array<FigureOscillator, max_voices> oscillators;
    TickRamp level;
    std::size_t tick_done = 0;
  };

  void start_tick(State& state, const VoiceBank& voices, std::size_t sample,
                  const FigureSource* source) noexcept;
  void run(State& state, const VoiceBank& voices, TickPart part, const FigureSource* source,
           VoiceSamples& out) noexcept;

  double rate_hz_;
  bool can_blank_;
  bool has_tints_;
  std::size_t stride_;
  std::size_t tick_;
  DetailLevels levels_;
  std::array<VoiceTrace, max_voices> traces_{};
  const State silence_;
  State state_;

  FigureSource source_;
  float first_sample_ = 0;
  float frame_length_ = 1;
  TickRamp dimming_{1, 1};  // across the frame
  bool is_apart_ = false;
  bool is_blacked_out_ = false;
};

// As the beam's effects hear it.
inline PlayingNote playing_note(const VoiceBank& voices) noexcept {
  const VoiceReading latest = voices.latest();
  return {static_cast<float>(hertz_of_key(latest.key)), latest.velocity, latest.envelope};
}

}  // namespace animac
