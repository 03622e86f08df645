#pragma once

#include <cstdint>
#include <vector>

#include "core/base/transition.hpp"
#include "core/control/patch.hpp"
#include "core/motion/tempo.hpp"

namespace animac {

// What a view shows of the tape.
struct TapeStatus {
  bool present = false;
  bool from_input = false;  // it arrives on the audio inputs
  double time_s = 0;
  double begin_s = 0;
  double end_s = 0;
  double speed = 1;
  bool rolling = false;
  bool looping = false;
  double loop_from_s = 0;
  double loop_to_s = 0;
  bool touch = false;
  bool camera_armed = false;
  bool notes_armed = false;
  int beats_left = 0;  // of the count-in
};

// What a view shows of the piece that is playing.
struct PieceStatus {
  double time_s = 0;         // since it began
  bool is_arriving = false;  // the piece before is still in the picture
  TransitionKind transition = TransitionKind::cross;
  float progress = 1;  // of that transition, from 0 to 1
  float fader = 0;     // where the fader is, from 0 to 1
};

// One voice, at a frame's start.
struct SoundingNote {
  float key = 0;  // MIDI's note number, with glide and bend
  float velocity = 0;
  float envelope = 0;
  bool is_held = false;  // by a key or the pedal
};

// One drawing of the figure: its time span, and its parameter values.
struct Frame {
  std::int64_t number = -1;
  double start_s = 0;
  double end_s = 0;
  Values values;
  Selection selection;
  BeatPosition beat_position;
  double key_time = 0;
  PieceStatus piece;
  TapeStatus tape;                  // the show's, and never a piece's own
  std::vector<std::uint8_t> armed;  // 1 for each armed bone
  bool recording = false;
  bool has_voice = false;  // notes or `voice.pitch` play the picture
  std::array<SoundingNote, max_notes> notes;
  std::size_t note_count = 0;

  std::span<const SoundingNote> sounding() const noexcept {
    return std::span(notes).first(note_count);
  }
};

}  // namespace animac
