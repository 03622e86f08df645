#include "core/voice/slot_reader.hpp"

#include <algorithm>

namespace animac {

void SlotReader::start_frame(NoteSlots& slots) noexcept {
  started_ = ended_ = {};
  for (std::size_t i = 0; i < max_notes; ++i) {
    NoteSlot& slot = slots[i];
    if (slot.starts() || (slot.has_note() && slot.whole_key() == held_[i])) continue;
    if (slot.has_note() && (!slot.ends() || slot.off_ms > 0)) {
      slot.on_ms = 0;
    } else {
      slot = {.off_ms = held_[i] == NoteEvent::no_key ? NoteSlot::never : 0};
    }
  }
}

// At one instant, ends come before starts.
std::optional<NoteEvent> SlotReader::next(const NoteSlots& slots) const noexcept {
  std::optional<NoteEvent> first;
  const auto consider = [&](const NoteEvent& event) {
    if (!first || event.time_ms < first->time_ms) first = event;
  };
  for (std::size_t i = 0; i < max_notes; ++i) {
    if (slots[i].ends() && !ended_[i])
      consider({.time_ms = std::max(slots[i].off_ms, 0.0F), .slot = i, .ended_key = held_[i]});
  }
  for (std::size_t i = 0; i < max_notes; ++i) {
    if (slots[i].starts() && !started_[i])
      consider(
          {std::max(slots[i].on_ms, 0.0F), i, slots[i].whole_key(), slots[i].velocity, held_[i]});
  }
  return first;
}

void SlotReader::take(const NoteEvent& event) noexcept {
  (event.key == NoteEvent::no_key ? ended_ : started_)[event.slot] = true;
  held_[event.slot] = event.key;
}

}  // namespace animac
