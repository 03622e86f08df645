#pragma once

#include "app/tape_tools/lane_table.hpp"
#include "core/voice/slot_reader.hpp"

namespace animac {

// Finds the notes in a tape's rows, which must come in order.
class TapeNotes {
 public:
  // `tape` must outlive this.
  explicit TapeNotes(const LaneTable& tape) : params_(tape.params()) {}

  // Gives `visit` the time of each event in the row, and the event.
  void read(const LaneTable::Cursor& row, const auto& visit) {
    NoteSlots slots = read_slots(params_, row.lanes());
    for (NoteSlot& slot : slots) slot = row.is_held() ? slot.settled() : slot;
    read(slots, row.frame_span(), visit);
  }

  // Ends those that are still held.
  void finish(Flicks time, const auto& visit) { read({}, {time, time}, visit); }

 private:
  void read(NoteSlots slots, const FrameSpan& span, const auto& visit) {
    reader_.start_frame(slots);
    while (const std::optional<NoteEvent> event = reader_.next(slots)) {
      reader_.take(*event);
      visit(std::min(span.start + to_flicks(event->time_ms / 1000.0), span.end), *event);
    }
  }

  const ParamTable& params_;
  SlotReader reader_;
};

}  // namespace animac
