#pragma once

#include "core/voice/slot_reader.hpp"

namespace animac {

// One repeat of a note.
struct NoteRepeat {
  double time_s = 0;
  double length_s = 0;
  int key = 0;
  float velocity = 0;
  float level = 0;
};

// Plays notes again, as the echo effect draws poses again. A delay line would do for the ear, but
// would tangle the picture of a held note with itself. Times are from the frame's start.
class NoteEcho {
 public:
  // The effect's values.
  struct Settings {
    float amount = 0;
    float count = 0;
    float delay_s = 0;
    float decay = 0;
  };

  // `sustain` is the envelope's, at which a long note's repeats begin.
  void start_frame(const Settings& settings, float sustain) noexcept;
  void end_frame(double length_s) noexcept;
  void clear() noexcept { count_ = 0; }

  // Events and repeats come in order of time.
  void hear(const NoteEvent& event) noexcept;
  // Infinite if there is none.
  double next_s() const noexcept;
  // The one that is next. While its note is still held, it has no level.
  NoteRepeat take() noexcept;

 private:
  struct Note {
    std::size_t slot = 0;
    int key = 0;
    float velocity = 0;
    float level = 1;
    bool is_held = true;
    double start_s = 0;
    double length_s = 0;
    double due_s = 0;
    int repeats = 0;
  };

  bool is_on() const noexcept;
  std::size_t earliest() const noexcept;
  void forget(std::size_t note) noexcept;

  Settings settings_;
  float sustain_ = 1;
  std::array<Note, 64> notes_;  // oldest first, and the oldest makes way
  std::size_t count_ = 0;
};

}  // namespace animac
