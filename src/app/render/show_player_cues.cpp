// How the show player chooses what comes next: by a command, the set list, a MIDI file or a tape.

#include <utility>

#include "app/render/show_player.hpp"

namespace animac {

// The list stops at its ends unless it loops, and a rig that has never loaded is skipped.
void ShowPlayer::handle_command(const ControlCommand& command) {
  update();
  const int step = command.type == CommandType::next_rig       ? 1
                   : command.type == CommandType::previous_rig ? -1
                                                               : 0;
  const auto here = static_cast<int>(current_.loaded->entry);
  if (!current_.loaded->show) return;
  int entry = entry_asked_for(command, *current_.loaded->show, current_.loaded->entry);
  // A step away from a piece that is waiting calls it off.
  if (const LoadedProgram* asked = is_asked_ ? cued() : nullptr;
      asked != nullptr && std::cmp_not_equal(entry, asked->entry) &&
      (entry == here || step * (static_cast<int>(asked->entry) - here) < 0)) {
    is_planned_ = false;
    return cancel();
  }
  for (; entry >= 0 && std::cmp_less(entry, current_.loaded->entries()) && entry != here;
       entry += step) {
    if (go_to(static_cast<std::size_t>(entry)) || step == 0) return;
  }
}

// Asking twice for a piece that waits starts it at once. Returns false if it will not load.
bool ShowPlayer::go_to(std::size_t entry) {
  if (setup_.deck == nullptr && is_leaving(previous_) && previous_.loaded->show &&
      current_.loaded->show &&
      find_again(*previous_.loaded->show, previous_.loaded->entry, *current_.loaded->show) ==
          entry) {
    post(previous_, {.after_s = 0, .goes_back = true}, true);
    return true;
  }
  const bool is_again = is_asked_ && cued() != nullptr && cued()->entry == entry;
  Slot slot = slot_for(entry);
  if (!slot) return false;
  const Cue cue = cue_for(slot, true);
  if (is_again || setup_.deck != nullptr || !(cue.on_bar || cue.on_fader)) {
    offer(std::move(slot));
  } else {
    post(std::move(slot), cue, true);
  }
  return true;
}

Cue ShowPlayer::cue_for(const Slot& slot, bool is_asked) const {
  const ShowFile::Entry* next = slot.loaded->piece();
  const ShowFile::Entry* playing = current_.loaded->piece();
  if (next == nullptr || playing == nullptr) return {};
  Cue cue{.transition = next->transition,
          .on_bar = next->start == PieceStart::bar,
          .on_fader = next->start == PieceStart::fader};
  if (playing->then == PieceEnd::next) cue.after_s = length_s();
  if (is_asked && !cue.on_fader) cue.after_s = 0;
  return cue;
}

void ShowPlayer::update() {
  take_up_cue();
  bool is_playing = false;
  bool has_settled = false;
  {
    const std::scoped_lock lock(host_.mutex);
    const std::shared_ptr<ProgramInstance> playing = host_.processor.instance();
    if (!current_.instance) current_.instance = playing;
    is_playing = playing == current_.instance;
    has_settled = is_playing && !host_.processor.leaving();
  }
  if (previous_ && has_settled) {
    previous_ = {};
    ++changes_;
    if (cued_ && cue_.goes_back) cancel();
    is_planned_ = false;
  }
  if (!setup_.reels.empty()) return follow_tape();
  if (is_playing && !std::exchange(is_file_read_, true)) read_midi_file_ahead();
  if (!std::exchange(is_planned_, true)) plan();
  if (is_playing) follow_midi_file();
}

// Cues whatever may come next with no further command.
void ShowPlayer::plan() {
  const std::shared_ptr<const LoadedProgram> current = current_.loaded;
  if (cued_ && cue_.goes_back) return;
  if (!current->show || setup_.deck != nullptr) return cancel();
  const ShowFile& show = *current->show;

  if (const LoadedProgram* asked = is_asked_ ? cued() : nullptr; asked != nullptr && asked->show) {
    const std::optional<std::size_t> entry = find_again(*asked->show, asked->entry, show);
    if (const Slot slot = entry && *entry != current->entry ? slot_for(*entry) : Slot{})
      return post(slot, cue_for(slot, true), true);
  }
  if (came_by_fader_ && previous_) return post(previous_, {.goes_back = true}, false);

  const bool goes_on = show.set_list[current->entry].then == PieceEnd::next && length_s();
  if (cue_file_change(goes_on)) return;
  const std::size_t pieces = show.set_list.size();
  const std::size_t last = goes_on && loops(show) ? current->entry + pieces : pieces - 1;
  for (std::size_t turn = current->entry + 1; turn <= last; ++turn) {
    const std::size_t entry = turn % pieces;
    if (!goes_on && show.set_list[entry].start != PieceStart::fader) break;
    if (const Slot slot = slot_for(entry)) return post(slot, cue_for(slot, false), false);
  }
  cancel();
}

ShowPlayer::PieceClock ShowPlayer::clock() {
  const std::scoped_lock lock(host_.mutex);
  const Frame& frame = host_.processor.instance()->latest_frame();
  return {frame.start_s, frame.start_s - frame.piece.time_s};
}

// The engine passes over a file's changes of piece, since a load would make them late.
void ShowPlayer::read_midi_file_ahead() {
  constexpr double rounding_s = 1e-6;
  const MidiSequence* own = current_.files ? current_.files->piece().files().sequence : nullptr;
  const MidiSequence* file = own != nullptr ? own : setup_.midi_file;
  if (std::exchange(file_change_, std::nullopt)) is_planned_ = false;
  if (file == nullptr || !current_.loaded->show) return;
  origin_s_ = clock().origin_s;
  const DeckSetup* deck = setup_.deck != nullptr ? &setup_.deck->setup() : nullptr;
  const double begin_s = own != nullptr    ? origin_s_
                         : deck != nullptr ? to_seconds(deck->count_in * deck->beat)
                                           : 0;
  file_change_ = next_file_change(current_.instance->program(), *current_.loaded, *file, begin_s,
                                  obeyed_s_.value_or(origin_s_ - rounding_s));
  if (file_change_) is_planned_ = false;
}

// Unless the piece ends first, or the fader has another to bring in.
bool ShowPlayer::cue_file_change(bool goes_on) {
  constexpr double first_frame_s = 1e-3;  // live, that one is drawn before any cue
  const std::optional<ShowFile>& show = current_.loaded->show;
  if (!file_change_ || !show) return false;
  const TimedChange change = *file_change_;
  const double after_s = std::max(change.time_s - origin_s_, first_frame_s);
  const std::size_t next = current_.loaded->entry + 1;
  if ((goes_on && length_s() < after_s) || (next != change.entry && next < show->set_list.size() &&
                                            show->set_list[next].start == PieceStart::fader))
    return false;
  const Slot slot = slot_for(change.entry);
  if (!slot) return false;
  Cue cue = cue_for(slot, false);
  cue.after_s = after_s;
  post(slot, cue, false);
  is_cued_by_file_ = true;
  return true;
}

// A change that could not be cued is made once its time has come.
void ShowPlayer::follow_midi_file() {
  if (!file_change_ || (cued_ && is_cued_by_file_)) return;
  const TimedChange change = *file_change_;
  if (clock().now_s < change.time_s) return;
  file_change_.reset();
  handle_command(change.command);
  obeyed_s_ = change.time_s;
  is_file_read_ = false;
}

void ShowPlayer::follow_tape() {
  const std::size_t reel = setup_.deck->next_reel();
  if (cued_ && cue_.reel == reel) return;
  if (reel != reel_) return cue_reel(reel, true);
  if (std::exchange(is_planned_, true) || reel + 1 == setup_.reels.size()) return;
  if (!cued_ || cued_.is_stale || cue_.reel != reel + 1) cue_reel(reel + 1, false);
}

// After a jump into a transition, the piece that is leaving has to be brought on first.
void ShowPlayer::cue_reel(std::size_t reel, bool is_due) {
  const TapeMachine::ReelRigs& rigs = setup_.reels[reel];
  Cue cue{.reel = reel};
  Slot leaving;
  if (rigs.leaving_file.empty()) {
    cue.taped_leaving = Leaving::none;
  } else if (rigs.leaving_name == current_.loaded->name) {
    cue.taped_leaving = Leaving::playing;
  } else if (rigs.leaving_name == leaving_name_) {
    cue.taped_leaving = Leaving::unchanged;
  } else {
    if (!is_due) return;
    leaving =
        load({current_.loaded->entry, "", rigs.begin_s, rigs.leaving_file, rigs.leaving_begin_s});
    if (leaving) cue.taped_leaving = Leaving::playing;
  }
  Slot slot = load({current_.loaded->entry, "", rigs.begin_s, "", rigs.piece_begin_s});
  if (is_due) reel_ = slot ? std::nullopt : std::optional(reel);
  if (!slot) return;
  if (leaving) offer(std::move(leaving));
  if (slot.loaded->name == current_.loaded->name) cue.change = ProgramChangeKind::edit;
  post(std::move(slot), cue, false);
}

}  // namespace animac
