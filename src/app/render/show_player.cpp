#include "app/render/show_player.hpp"

#include <fmt/format.h>

#include <tuple>
#include <utility>

namespace animac {
namespace {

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
  for (const TapeMachine::ReelRigs& reel : setup_.reels) {
    if (reel.begin_s <= setup_.files.start_s) current_.place.taped_begin_s = reel.piece_begin_s;
  }
  file_change_.reset();
  obeyed_s_ = setup_.resumed_s;
  is_file_read_ = false;
  return piece_of(current_);
}

std::shared_ptr<Piece> ShowPlayer::piece_of(const Slot& slot) const {
  if (slot.files) return {slot.files, &slot.files->piece()};
  if (slot.place.taped_begin_s == 0) return nullptr;
  return std::make_shared<Piece>(slot.place.taped_begin_s, setup_.files.rate_hz);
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
  slot.instance = host_.processor.make_instance(std::move(program), piece_of(slot));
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

// Returns whether the cued piece has begun, and so become the current one. The audio thread may
// start it at any moment, so this is final only once the cue is withdrawn.
bool ShowPlayer::take_up_cue() {
  if (const std::scoped_lock lock(host_.mutex);
      !cued_ || !host_.processor.is_newest(*cued_.instance))
    return false;
  came_by_fader_ = cue_.on_fader;
  if (cue_.reel) {
    reel_ = cue_.reel;
    leaving_name_ = setup_.reels[*cue_.reel].leaving_name;
  }
  const bool was_asked = is_cued_by_file_ && file_change_;
  const double asked_s = file_change_ ? file_change_->time_s : 0;
  arrive(std::exchange(cued_, {}), cue_.goes_back);
  if (was_asked) obeyed_s_ = asked_s;
  return true;
}

void ShowPlayer::arrive(Slot slot, bool goes_back) {
  previous_ = std::exchange(current_, std::move(slot));
  const bool is_edit = current_.loaded->name == previous_.loaded->name;
  if (goes_back) previous_ = {};
  obeyed_s_ = goes_back ? std::optional(clock().now_s) : std::nullopt;
  file_change_.reset();
  is_file_read_ = false;
  is_planned_ = false;
  ++changes_;
  host_.on_change({*current_.loaded, current_.place, current_.instance->generation(), is_edit,
                   std::exchange(current_.is_stale, false)});
}

void ShowPlayer::cancel() {
  {
    const std::scoped_lock lock(host_.mutex);
    host_.processor.withdraw_cue();
  }
  if (take_up_cue()) return;
  cued_ = {};
  ++changes_;
}

// Returns false, and hands over neither, if the piece that was cued has begun.
bool ShowPlayer::hand_over(const std::shared_ptr<ProgramInstance>& edit,
                           const std::shared_ptr<ProgramInstance>& next, const Cue& cue) {
  if (const std::scoped_lock lock(host_.mutex);
      host_.processor.cue(next, cue, cued_.instance.get(), edit))
    return true;
  take_up_cue();
  return false;
}

void ShowPlayer::post(Slot slot, const Cue& cue, bool is_asked) {
  if (!hand_over(nullptr, slot.instance, cue)) return;
  cued_ = std::move(slot);
  cue_ = cue;
  is_asked_ = is_asked;
  is_cued_by_file_ = false;
  ++changes_;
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
  Place place{
      .entry = loaded.entry, .name = loaded.name, .taped_begin_s = current_.place.taped_begin_s};
  std::shared_ptr<PieceFiles> files =
      files_of(loaded) == files_of(*current_.loaded) ? current_.files : open_files(loaded);
  Slot slot = make_slot(std::move(loaded), std::move(place), std::move(files));
  if (!cued_) {
    const std::scoped_lock lock(host_.mutex);
    host_.processor.offer(slot.instance, ProgramChangeKind::edit, {});
  } else if (!hand_over(slot.instance, cued_.instance, cue_)) {
    return false;
  }
  current_ = std::move(slot);
  is_file_read_ = false;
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

std::optional<double> ShowPlayer::length_s() const {
  const LoadedProgram& loaded = *current_.loaded;
  if (!loaded.show) return std::nullopt;
  return length_in_show(*loaded.show, loaded.entry,
                        current_.files ? current_.files->length_s() : std::nullopt);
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
