#pragma once

#include <array>
#include <bitset>
#include <cmath>
#include <span>

#include "core/rig/param_table.hpp"

namespace animac {

// What happens to one note during one frame: the rows of `spec::note_rows`. Every frame repeats the
// notes that are held, so a tape can be entered or left anywhere and no note sticks.
struct NoteSlot {
  static constexpr std::size_t rows = spec::note_rows.size();
  static constexpr float never = -1;
  static constexpr float latest_ms = 90;  // after the end of the longest frame

  float key = 0;
  float velocity = 0;
  float on_ms = never;   // from the frame's start
  float off_ms = never;  // if not after `on_ms`, it ends the note before this one

  static NoteSlot read(std::span<const float> lanes, std::size_t first) noexcept {
    return {lanes[first], lanes[first + 1], lanes[first + 2], lanes[first + 3]};
  }
  void write(std::span<float> lanes, std::size_t first) const noexcept {
    lanes[first] = key;
    lanes[first + 1] = velocity;
    lanes[first + 2] = on_ms;
    lanes[first + 3] = off_ms;
  }

  // These leave room for the noise on a tape that has been through an editor.
  int whole_key() const noexcept { return static_cast<int>(std::lround(key)); }
  bool has_note() const noexcept { return velocity > 0.5F / 127; }
  bool starts() const noexcept { return has_note() && on_ms > never / 2; }
  bool ends() const noexcept { return off_ms > never / 2; }

  bool is_empty() const noexcept { return !has_note() && !ends(); }
  bool ends_held() const noexcept {
    return has_note() && (!ends() || (starts() && off_ms <= on_ms));
  }

  // The next frame, if nothing happens in it.
  NoteSlot settled() const noexcept { return ends_held() ? NoteSlot{key, velocity} : NoteSlot{}; }
};

using NoteSlots = std::array<NoteSlot, max_notes>;
using SlotSet = std::bitset<max_notes>;

inline ParamId first_of_slot(const ParamTable& params, std::size_t slot) noexcept {
  return params.ids<spec::note_rows>(slot).first;
}

inline NoteSlots read_slots(const ParamTable& params, std::span<const float> lanes) noexcept {
  NoteSlots slots;
  for (std::size_t i = 0; i < max_notes; ++i)
    slots[i] = NoteSlot::read(lanes, first_of_slot(params, i));
  return slots;
}

}  // namespace animac
