#pragma once

#include "core/base/midi_sequence.hpp"
#include "core/voice/slot_writer.hpp"
#include "core/voice/voice_bank.hpp"

namespace animac {

// Takes notes from keys and a MIDI file, through the frame's slots, to the voices. Unlike other
// controls they act within a frame. Times are from the frame's start, and infinite for "no more".
class NotePlayer {
 public:
  // `file` may be null, and otherwise outlives this.
  explicit NotePlayer(const MidiSequence* file) noexcept : file_(file) {}

  // Between frames: goes on with another file from this message, and lets go of the old one's keys.
  void change_file(const MidiSequence* file, std::size_t next_message) noexcept;

  // Between frames it needs no `update`.
  Keyboard& keyboard() noexcept { return keyboard_; }

  // The steps that begin a frame, in order. First the file plays up to this time of its own.
  void catch_up(double file_time_s) noexcept;
  // Adds the pitch wheel, and All Sound Off.
  void add_to(Values& values) noexcept;
  // `slots` has the notes of the tape and the rig, and the keyboard may use the other `open` ones.
  void start_frame(const Values& values, const NoteSlots& slots, SlotSet open,
                   const NoteEcho::Settings& echo, double length_s) noexcept;

  bool is_on() const noexcept { return is_on_; }

  // The keyboard has changed at this time.
  void update(double time_s) noexcept;
  double next_message_s() const noexcept;
  void play_next_message() noexcept;
  // Give the voices an event only after every change of the keyboard up to its sample.
  double next_event_s() const noexcept;
  void apply_next_event() noexcept;
  // Plays whatever is left.
  void end_frame() noexcept;
  // Between frames: ends every sound and repeat at once. Keys that are held then start again.
  void silence() noexcept;

  const NoteSlots& slots() const noexcept { return slots_; }
  const SlotWriter& writer() const noexcept { return writer_; }
  const VoiceBank& voices() const noexcept { return voices_; }

 private:
  const MidiSequence* file_;
  std::size_t next_message_ = 0;
  double file_time_s_ = 0;  // at the frame's start
  double length_s_ = 0;
  bool is_on_ = false;
  NoteMode mode_ = NoteMode::off;
  int channel_ = 0;

  Keyboard keyboard_;
  SlotWriter writer_;
  NoteSlots slots_;
  SlotReader reader_;
  NoteEcho echo_;
  VoiceBank voices_;
};

}  // namespace animac
