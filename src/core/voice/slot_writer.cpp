#include "core/voice/slot_writer.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace animac {
namespace {

// The serial of a note whose end has to wait.
constexpr std::uint64_t ending = std::numeric_limits<std::uint64_t>::max();

// A legato note is one that starts before the last has ended.
constexpr float legato_overlap_ms = 0.5F;

const Keyboard::Key* find_key(Keyboard& keyboard, std::uint64_t serial) noexcept {
  const auto keys = keyboard.keys();
  const auto found = std::ranges::find(keys, serial, &Keyboard::Key::serial);
  return found != keys.end() ? &*found : nullptr;
}

}  // namespace

void SlotWriter::start_frame(NoteSlots& slots, SlotSet open) noexcept {
  now_ms_ = 0;
  has_started_ = false;
  for (std::size_t i = 0; i < max_notes; ++i) {
    usable_[i] = open[i] && slots[i].is_empty();
    if (!usable_[i]) held_[i] = {};
    used_[i] = held_[i].serial != 0;
    if (used_[i]) slots[i] = {static_cast<float>(held_[i].number), held_[i].velocity};
  }
}

void SlotWriter::update(Keyboard& keyboard, bool is_mono, float time_ms,
                        NoteSlots& slots) noexcept {
  now_ms_ = std::max(now_ms_, std::min(time_ms, NoteSlot::latest_ms));
  if (is_mono && !keyboard.keys().empty()) return update_mono(keyboard, slots);
  update_poly(keyboard, slots);
}

void SlotWriter::update_mono(Keyboard& keyboard, NoteSlots& slots) noexcept {
  const std::span<Key> keys = keyboard.keys();
  for (Key& key : keys.first(keys.size() - 1)) key.was_covered = true;
  const Key& newest = keys.back();
  const auto end_others = [&](float time_ms) {
    for (std::size_t i = 0; i < max_notes; ++i) {
      if (held_[i].serial != newest.serial) end(i, time_ms, slots);
    }
  };
  if (is_sounding(newest)) return end_others(now_ms_);

  const bool is_legato = newest.was_covered || std::ranges::any_of(keys, [this](const Key& key) {
                           return is_sounding(key);
                         });
  if (!is_legato) end_others(now_ms_);
  // The voice follows the last note to start, so no two may start together.
  if (has_started_) now_ms_ = std::nextafter(now_ms_, NoteSlot::latest_ms);
  const std::size_t slot = best_slot(keyboard, slots);
  if (slot == max_notes) return;
  start(slot, newest, slots);
  end_others(now_ms_ + legato_overlap_ms);
}

void SlotWriter::update_poly(Keyboard& keyboard, NoteSlots& slots) noexcept {
  for (std::size_t i = 0; i < max_notes; ++i) {
    if (find_key(keyboard, held_[i].serial) == nullptr) end(i, now_ms_, slots);
  }
  for (;;) {
    const std::span<Key> keys = keyboard.keys();
    const auto waiting =
        std::ranges::find_if(keys, [this](const Key& key) { return !is_sounding(key); });
    const std::size_t slot = waiting != keys.end() ? best_slot(keyboard, slots) : max_notes;
    if (slot == max_notes) return;
    const std::uint64_t stolen = held_[slot].serial;
    start(slot, *waiting, slots);
    keyboard.forget(stolen);
  }
}

bool SlotWriter::is_sounding(const Key& key) const noexcept {
  return std::ranges::count(held_, key.serial, &Key::serial) > 0;
}

// An empty one; or else one whose note has ended; or else it steals the oldest note, from the pedal
// before a finger. `max_notes` if there is none.
std::size_t SlotWriter::best_slot(Keyboard& keyboard, const NoteSlots& slots) const noexcept {
  const auto cost = [&](std::size_t i) {
    const Key* key = find_key(keyboard, held_[i].serial);
    const int rank = slots[i].is_empty() ? 0 : key == nullptr ? 1 : key->is_down ? 3 : 2;
    return std::pair(rank, held_[i].serial);
  };
  std::size_t best = max_notes;
  for (std::size_t i = 0; i < max_notes; ++i) {
    if (!usable_[i] || slots[i].starts() || slots[i].off_ms > now_ms_) continue;
    if (best == max_notes || cost(i) < cost(best)) best = i;
  }
  return best;
}

void SlotWriter::start(std::size_t slot, const Key& key, NoteSlots& slots) noexcept {
  held_[slot] = key;
  slots[slot] = {static_cast<float>(key.number), key.velocity, now_ms_, slots[slot].off_ms};
  used_[slot] = has_started_ = true;
}

void SlotWriter::end(std::size_t slot, float time_ms, NoteSlots& slots) noexcept {
  if (held_[slot].serial == 0) return;
  NoteSlot& note = slots[slot];
  if (note.ends() || (note.starts() && time_ms <= note.on_ms)) {
    held_[slot].serial = ending;
    return;
  }
  note.off_ms = time_ms;
  held_[slot] = {};
}

}  // namespace animac
