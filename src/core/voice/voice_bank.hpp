#pragma once

#include "core/voice/envelope.hpp"
#include "core/voice/note_echo.hpp"

namespace animac {

// Twice as many as sound at once, so that a voice which is stolen can fade out.
inline constexpr std::size_t max_voices = 2 * max_notes;

// Keys are MIDI's note numbers, with fractions.
inline double hertz_of_key(double key) noexcept { return 440 * std::exp2((key - 69) / 12); }

struct VoiceReading {
  double key = 60;  // with glide and bend
  float velocity = 0;
  float envelope = 0;
  float gain = 0;
  unsigned notes = 0;  // how many it has been given
  bool is_held = false;
  bool is_stolen = false;
};

// The pitch and the gain of each voice, at any time in a frame. It changes only at a frame's start
// and at events, so it knows nothing of sample rates or blocks. Times are from the frame's start.
class VoiceBank {
 public:
  void start_frame(const Values& values, double length_s) noexcept;
  // In order of time.
  void apply(const NoteEvent& event) noexcept;
  // It is left out if its key is sounding more loudly, or if it would take a voice from a note.
  void apply(const NoteRepeat& repeat) noexcept;
  void end_frame() noexcept { advance_to(length_s_); }

  bool is_idle(std::size_t voice) const noexcept { return voices_[voice].envelope.is_idle(); }
  VoiceReading read(std::size_t number, double time_s) const noexcept;
  float level(double time_s) const noexcept { return ramped(&Settings::level, time_s); }

  // The latest note, as of the last event, with the highest envelope of any.
  VoiceReading latest() const noexcept;

 private:
  static constexpr std::size_t drone_slot = max_notes;
  static constexpr std::size_t no_slot = drone_slot + 1;

  struct Settings {
    NoteMode mode = NoteMode::off;
    Envelope::Times times;
    double glide_s = 0;
    float sustain = 1;
    float bend = 0;  // semitones
    float level = 1;
    float sensitivity = 1;
  };

  struct Voice {
    Envelope envelope;
    std::size_t slot = no_slot;  // while it is held
    float velocity = 0;
    float level = 1;         // less for a repeat,
    double hold_left_s = 0;  // which has no slot, and releases itself
    double key = 60;
    double glide_from = 0;  // semitones from the key
    double glide_s = 0;
    double glide_left_s = 0;
    unsigned notes = 0;

    double glided_key() const noexcept {
      return glide_left_s > 0 ? key + glide_from * glide_left_s / glide_s : key;
    }
    void glide_to(double new_key, double length_s) noexcept;
    void advance(double step_s, const Settings& settings) noexcept;
    bool is_sounding() const noexcept { return !envelope.is_idle() && !envelope.is_choked(); }
  };

  void advance_to(double time_s) noexcept;
  void follow_pitch(float pitch_hz) noexcept;
  void start_mono(const NoteEvent& event) noexcept;
  void start_voice(std::size_t slot, double key, float velocity) noexcept;
  void make_room(double key) noexcept;
  void release(std::size_t slot) noexcept;
  float envelope_of(const Voice& voice) const noexcept;
  float gain_of(float velocity, double time_s) const noexcept;
  float ramped(float Settings::* setting, double time_s) const noexcept;

  std::array<Voice, max_voices> voices_;
  std::size_t latest_ = 0;
  // A legato note keeps the gain of the one before, but reports its own.
  float latest_velocity_ = 0;
  Settings before_, settings_;
  double length_s_ = 0;
  double time_s_ = 0;
};

}  // namespace animac
