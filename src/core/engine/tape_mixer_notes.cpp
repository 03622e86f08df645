// The notes' lanes are never cross-faded. Each slot is the tape's or the player's for a whole
// frame.

#include "core/engine/tape_mixer.hpp"
#include "core/voice/note_slot.hpp"

namespace animac {
namespace {

// A frame's starts and ends happen only the first time that it is shown.
NoteSlot as_played(NoteSlot slot, const Deck& deck) noexcept {
  // These also clear an editor's noise, and the NaN of a row that the tape lacks.
  if (!slot.has_note()) slot.velocity = 0;
  if (!slot.starts()) slot.on_ms = NoteSlot::never;
  if (!slot.ends()) slot.off_ms = NoteSlot::never;

  const Deck::Showing& showing = deck.showing();
  if (!showing.is_new) return slot.settled();
  if (deck.setup().from_input || (showing.age == 0 && deck.current().speed == 1)) return slot;
  const double age_ms = 1000 * to_seconds(showing.age);
  const auto retimed = [&](float time_ms) {
    return static_cast<float>(
        std::clamp<double>((time_ms - age_ms) / deck.current().speed, 0, NoteSlot::latest_ms - 1));
  };
  const bool ends_itself = slot.starts() && !slot.ends_held();
  if (slot.starts()) slot.on_ms = retimed(slot.on_ms);
  if (slot.ends()) slot.off_ms = retimed(slot.off_ms);
  if (ends_itself) slot.off_ms = std::max(slot.off_ms, slot.on_ms + 1);
  return slot;
}

}  // namespace

void TapeMixer::play_notes(Values& values) noexcept {
  constexpr Flicks start_rounding = 4;
  const std::optional<TapeRange>& punch = deck_.setup().punch;
  const Flicks time = deck_.heard().time + start_rounding;
  is_in_punch_ = !punch || (time >= punch->from && time < punch->to);
  for (std::size_t slot = 0; slot < max_notes; ++slot) {
    const ParamId first = first_of_slot(rig_.params(), slot);
    const Lane& lane = lanes_[first];
    const bool replaces = lane.pinned || (is_in_punch_ && lane.armed && !lane.waiting);
    const bool plays = !replaces && !std::isnan(taped_[first]) && !deck_.showing().is_stale;
    taped_slots_[slot] = plays;
    open_slots_[slot] = !plays || (is_in_punch_ && (lane.armed || lane.missing || touch_));
    std::fill_n(&weights_[first], NoteSlot::rows, replaces ? 1.0F : 0.0F);
    if (plays) as_played(NoteSlot::read(taped_, first), deck_).write(values, first);
  }
}

// A note is to these lanes what the move of a knob is to others.
void TapeMixer::accept_notes(const Values& values, SlotSet played, bool has_started) noexcept {
  const auto touch = [this](ParamId id) {
    Lane& lane = lanes_[id];
    lane.armed |= touch_ || lane.missing;
    lane.waiting = false;
  };
  const bool touches = has_started && is_in_punch_;
  for (const ParamId id : {param_id("voice.wheel"), param_id("voice.choke")}) {
    if (touches) touch(id);
  }
  for (std::size_t slot = 0; slot < max_notes; ++slot) {
    const ParamId first = first_of_slot(rig_.params(), slot);
    if (touches) touch(first);
    std::copy_n(&values[first], NoteSlot::rows, &live_[first]);
    if (played[slot] && is_in_punch_ && lanes_[first].armed)
      std::fill_n(&weights_[first], NoteSlot::rows, 1.0F);
  }
}

}  // namespace animac
