#include "app/render/show_player.hpp"

#include <fmt/format.h>

#include <tuple>
#include <utility>

namespace animac {
namespace {

std::shared_ptr<Piece> piece_of(const std::shared_ptr<PieceFiles>& files) {
  return files ? std::shared_ptr<Piece>(files, &files->piece()) : nullptr;
}

auto files_of(const LoadedProgram& loaded) {
  const ShowFile::Entry entry = loaded.show ? *loaded.piece() : ShowFile::Entry{};
  return std::tuple(entry.sound, entry.midi_file, entry.tape);
}

}  // namespace

ProgramRequest ShowPlayer::Place::applied_to(ProgramRequest request) const {
  request.entry = entry;
  request.entry_name = name;
  request.time_s = tape_s.value_or(request.time_s);
  if (leaving_file.empty()) return request;
  request.tape = {leaving_file};
  request.arm.clear();
  return request;
}

std::shared_ptr<Piece> ShowPlayer::start(LoadedProgram first, Setup setup) {
  setup_ = std::move(setup);
  previous_ = cued_ = {};
  is_planned_ = false;
  reel_.reset();
  leaving_name_.clear();
  ++changes_;
  current_ = {.place = {first.entry, first.name}, .files = open_files(first, setup_.files.start_s)};
  current_.loaded = std::make_shared<const LoadedProgram>(std::move(first));
  return piece_of(current_.files);
}

std::shared_ptr<PieceFiles> ShowPlayer::open_files(const LoadedProgram& loaded, double start_s) {
  const ShowFile::Entry* entry = loaded.piece();
  if (entry == nullptr || setup_.deck != nullptr || !(entry->has_files() || entry->tempo_bpm))
    return nullptr;
  PieceFiles::Setup setup = setup_.files;
  setup.start_s = start_s;
  try {
    auto files = std::make_shared<PieceFiles>(*entry, loaded.program, setup, host_.messages);
    const std::scoped_lock lock(files_mutex_);
    std::erase_if(files_, [](const auto& old) { return old.expired(); });
    files_.emplace_back(files);
    return files;
  } catch (const Error& error) {
    if (!host_.is_live) throw;
    host_.messages.warn(fmt::format("{}; {} plays without its files", error.what(), loaded.name));
    return nullptr;
  }
}

void ShowPlayer::prefetch() {
  std::unique_lock lock(files_mutex_);
  const std::vector<std::weak_ptr<PieceFiles>> all = files_;
  lock.unlock();
  for (const std::weak_ptr<PieceFiles>& each : all) {
    if (const std::shared_ptr<PieceFiles> files = each.lock()) files->prefetch();
  }
}

ShowPlayer::Slot ShowPlayer::make_slot(LoadedProgram loaded, Place place,
                                       std::shared_ptr<PieceFiles> files) {
  Program program = host_.playable(loaded);
  Slot slot{std::make_shared<const LoadedProgram>(std::move(loaded)), std::move(place),
            std::move(files)};
  const std::scoped_lock lock(host_.mutex);
  slot.instance = host_.processor.make_instance(std::move(program), piece_of(slot.files));
  return slot;
}

// Live, it is empty after an error.
ShowPlayer::Slot ShowPlayer::load(const Place& place) {
  try {
    LoadedProgram loaded = host_.load(place);
    std::shared_ptr<PieceFiles> files = open_files(loaded);
    return make_slot(std::move(loaded), place, std::move(files));
  } catch (const std::exception& error) {
    if (!host_.is_live) throw;
    host_.messages.warn(error.what());
    return {};
  }
}

ShowPlayer::Slot ShowPlayer::slot_for(std::size_t entry) {
  if (cued() != nullptr && cued()->entry == entry && !cued_.is_stale) return cued_;
  const std::optional<ShowFile>& show = current_.loaded->show;
  return show ? load({entry, show->set_list[entry].name}) : Slot{};
}

// The audio thread may start the cued piece at any moment. So every change first withdraws the cue,
// and learns from this whether that was in time.
bool ShowPlayer::withdraw() {
  {
    const std::scoped_lock lock(host_.mutex);
    host_.processor.withdraw_cue();
  }
  return !take_up_cue();
}

// Returns whether the cued piece has begun, and so become the current one.
bool ShowPlayer::take_up_cue() {
  if (const std::scoped_lock lock(host_.mutex);
      !cued_ || !host_.processor.is_newest(*cued_.instance))
    return false;
  came_by_fader_ = cue_.on_fader;
  if (cue_.reel) {
    reel_ = cue_.reel;
    leaving_name_ = setup_.reels[*cue_.reel].leaving_name;
  }
  arrive(std::exchange(cued_, {}), cue_.goes_back);
  return true;
}

void ShowPlayer::arrive(Slot slot, bool goes_back) {
  previous_ = std::exchange(current_, std::move(slot));
  const bool is_edit = current_.loaded->name == previous_.loaded->name;
  if (goes_back) previous_ = {};
  is_planned_ = false;
  ++changes_;
  host_.on_change({*current_.loaded, current_.place, current_.instance->generation(), is_edit,
                   std::exchange(current_.is_stale, false)});
}

void ShowPlayer::cancel() {
  if (!withdraw()) return;
  cued_ = {};
  ++changes_;
}

// Unless the piece that was cued has begun meanwhile.
void ShowPlayer::post(Slot slot, const Cue& cue, bool is_asked) {
  if (!withdraw()) return;
  cued_ = std::move(slot);
  cue_ = cue;
  is_asked_ = is_asked;
  ++changes_;
  const std::scoped_lock lock(host_.mutex);
  host_.processor.cue(cued_.instance, cue_);
}

void ShowPlayer::offer(Slot slot) {
  cancel();
  if (slot.instance == current_.instance) return;  // it has just begun on its cue
  {
    const std::scoped_lock lock(host_.mutex);
    const ShowFile::Entry* entry = slot.loaded->piece();
    host_.processor.offer(slot.instance, ProgramChangeKind::next_figure,
                          entry != nullptr ? entry->transition : Transition{});
  }
  came_by_fader_ = false;
  leaving_name_.clear();
  arrive(std::move(slot), false);
}

void ShowPlayer::change(LoadedProgram loaded) {
  Place place{loaded.entry, loaded.name};
  std::shared_ptr<PieceFiles> files = open_files(loaded);
  Slot slot = make_slot(std::move(loaded), std::move(place), std::move(files));
  mark_stale();
  offer(std::move(slot));
}

bool ShowPlayer::edit(LoadedProgram loaded) {
  const bool has_same_list = loaded.show && current_.loaded->show &&
                             loaded.show->set_list == current_.loaded->show->set_list;
  if (!has_same_list || (cued_ && cued_.loaded->rig_file == loaded.rig_file)) mark_stale();
  Place place{loaded.entry, loaded.name};
  std::shared_ptr<PieceFiles> files =
      files_of(loaded) == files_of(*current_.loaded) ? current_.files : open_files(loaded);
  Slot slot = make_slot(std::move(loaded), std::move(place), std::move(files));
  if (!withdraw()) return false;
  current_ = std::move(slot);
  {
    const std::scoped_lock lock(host_.mutex);
    host_.processor.offer(current_.instance, ProgramChangeKind::edit, {});
    if (cued_) host_.processor.cue(cued_.instance, cue_);
  }
  ++changes_;
  host_.on_change({*current_.loaded, current_.place, current_.instance->generation(), true, false});
  return true;
}

// A stale cue stands until its replacement is ready, so that its moment is not missed.
void ShowPlayer::mark_stale() {
  previous_.is_stale = cued_.is_stale = true;
  is_planned_ = false;
}

bool ShowPlayer::is_leaving(const Slot& slot) {
  const std::scoped_lock lock(host_.mutex);
  return slot && slot.instance && host_.processor.leaving() == slot.instance;
}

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

std::optional<double> ShowPlayer::length_s() const {
  const ShowFile::Entry* entry = current_.loaded->piece();
  if (entry != nullptr && entry->length_s) return entry->length_s;
  return current_.files ? current_.files->length_s() : std::nullopt;
}

const LoadedProgram* ShowPlayer::cued() const {
  return cue_.goes_back || cue_.reel ? nullptr : cued_.loaded.get();
}

ShowPlayer::Wait ShowPlayer::wait() const {
  return cue_.on_fader ? Wait::fader : cue_.on_bar && is_asked_ ? Wait::bar : Wait::end;
}

std::vector<const LoadedProgram*> ShowPlayer::in_use() const {
  std::vector<const LoadedProgram*> all;
  for (const Slot* slot : {&current_, &previous_, &cued_}) {
    if (*slot) all.push_back(slot->loaded.get());
  }
  return all;
}

}  // namespace animac
