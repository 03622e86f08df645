// How the show player chooses what comes next: by a command, the set list or a tape.

#include <utility>

#include "app/render/show_player.hpp"

namespace animac {

// The list stops at its ends, and a rig that has never loaded is skipped.
void ShowPlayer::handle_command(const ControlCommand& command) {
  update();
  const int step = command.type == CommandType::next_rig       ? 1
                   : command.type == CommandType::previous_rig ? -1
                                                               : 0;
  const auto here = static_cast<int>(current_.loaded->entry);
  int entry = step == 0 ? command.number - 1 : here + step;
  // A step away from a piece that is waiting calls it off.
  if (const LoadedProgram* asked = is_asked_ ? cued() : nullptr;
      asked != nullptr && (entry == here || step * (static_cast<int>(asked->entry) - here) < 0)) {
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
  bool has_settled = false;
  {
    const std::scoped_lock lock(host_.mutex);
    const std::shared_ptr<ProgramInstance> playing = host_.processor.instance();
    if (!current_.instance) current_.instance = playing;
    has_settled = playing == current_.instance && !host_.processor.leaving();
  }
  if (previous_ && has_settled) {
    previous_ = {};
    ++changes_;
    if (cued_ && cue_.goes_back) cancel();
    is_planned_ = false;
  }
  if (!setup_.reels.empty()) return follow_tape();
  if (!std::exchange(is_planned_, true)) plan();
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
  for (std::size_t entry = current->entry + 1; entry < show.set_list.size(); ++entry) {
    if (!goes_on && show.set_list[entry].start != PieceStart::fader) break;
    if (const Slot slot = slot_for(entry)) return post(slot, cue_for(slot, false), false);
  }
  cancel();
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
  } else if (!is_due) {
    return;
  } else if ((leaving = load({current_.loaded->entry, "", rigs.begin_s, rigs.leaving_file}))) {
    cue.taped_leaving = Leaving::playing;
  }
  Slot slot = load({current_.loaded->entry, "", rigs.begin_s});
  if (is_due) reel_ = slot ? std::nullopt : std::optional(reel);
  if (!slot) return;
  if (leaving) offer(std::move(leaving));
  if (slot.loaded->name == current_.loaded->name) cue.change = ProgramChangeKind::edit;
  post(std::move(slot), cue, false);
}

}  // namespace animac
