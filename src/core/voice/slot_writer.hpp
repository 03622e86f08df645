#pragma once

#include "core/voice/keyboard.hpp"
#include "core/voice/note_slot.hpp"

namespace animac {

// Writes a keyboard's notes into slots. A slot has room for one start and one end in a frame, and
// what does not fit waits for the next.
class SlotWriter {
 public:
  // It may use the open slots that are empty, and writes into them the notes that it still holds.
  void start_frame(NoteSlots& slots, SlotSet open) noexcept;

  // Makes the slots agree with the keys from this time on. In mono only the newest key sounds.
  void update(Keyboard& keyboard, bool is_mono, float time_ms, NoteSlots& slots) noexcept;

  // In this frame.
  SlotSet used() const noexcept { return used_; }
  bool has_started() const noexcept { return has_started_; }

 private:
  using Key = Keyboard::Key;

  void update_mono(Keyboard& keyboard, NoteSlots& slots) noexcept;
  void update_poly(Keyboard& keyboard, NoteSlots& slots) noexcept;
  bool is_sounding(const Key& key) const noexcept;
  std::size_t best_slot(Keyboard& keyboard, const NoteSlots& slots) const noexcept;
  void start(std::size_t slot, const Key& key, NoteSlots& slots) noexcept;
  void end(std::size_t slot, float time_ms, NoteSlots& slots) noexcept;

  std::array<Key, max_notes> held_;  // with a serial of 0 where there is none
  SlotSet usable_, used_;
  float now_ms_ = 0;
  bool has_started_ = false;
};

}  // namespace animac
