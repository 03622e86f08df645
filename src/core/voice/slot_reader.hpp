#pragma once

#include <optional>

#include "core/voice/note_slot.hpp"

namespace animac {

struct NoteEvent {
  static constexpr int no_key = -1;

  float time_ms = 0;
  std::size_t slot = 0;
  int key = no_key;  // the note that starts, if one does
  float velocity = 0;
  int ended_key = no_key;  // the note that the slot held until now
};

// Turns each frame's slots into events. A live player's notes pass through it as a tape's do, which
// is why the two sound the same.
class SlotReader {
 public:
  SlotReader() noexcept { held_.fill(NoteEvent::no_key); }

  // Where the slots do not follow on from the last frame's, as after a seek, this writes in the
  // starts and ends that they lack.
  void start_frame(NoteSlots& slots) noexcept;

  // The earliest event that has not been taken. Later ones may be added to the slots meanwhile.
  std::optional<NoteEvent> next(const NoteSlots& slots) const noexcept;
  void take(const NoteEvent& event) noexcept;

 private:
  std::array<int, max_notes> held_{};
  SlotSet started_, ended_;
};

}  // namespace animac
