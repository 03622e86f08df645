#include "app/live/program_manager.hpp"

#include <fmt/format.h>

#include <utility>

#include "app/edit/rig_document.hpp"
#include "app/files/load_program.hpp"
#include "app/files/settings_files.hpp"
#include "devices/midi/hub.hpp"
#include "load/formats/controls/scene_file.hpp"
#include "load/program/detail_warnings.hpp"
#include "media/output_file.hpp"

namespace animac {

ProgramManager::ProgramManager(ProgramRequest request, LoadedProgram first,
                               SharedProcessor& processor, MessageQueue& messages,
                               const std::optional<std::string>& blender)
    : processor_(processor),
      messages_(messages),
      request_(std::move(request)),
      loaded_(std::move(first)),
      videos_(messages, blender) {
  for (Diagnostic& warning : detail_warnings(loaded_.program.rig, processor_.rate_hz())) {
    messages_.warn(to_string(warning));
    loaded_.warnings.push_back(std::move(warning));
  }
  show_.start(loaded_, {{processor_.rate_hz()}});
  show_.edit(loaded_);  // so that a control for one port ignores the others
  if (!loaded_.error.empty()) messages_.warn(with_last_good(loaded_.error));
}

ShowPlayer::Host ProgramManager::show_host() {
  return {.processor = processor_.unlocked(),
          .mutex = processor_.mutex(),
          .messages = messages_,
          .is_live = true,
          .load =
              [this](const ShowPlayer::Place& place) {
                LoadedProgram loaded;
                load_last_good(place.applied_to(request_), true, loaded);
                if (!loaded.error.empty()) messages_.warn(with_last_good(loaded.error));
                return loaded;
              },
          .playable = [this](const LoadedProgram& loaded) { return playable(loaded); },
          .on_change = [this](const ShowPlayer::Change& change) { follow(change); }};
}

Program ProgramManager::playable(const LoadedProgram& loaded) {
  return videos_.opened_too(controller_maps_.apply_maps(loaded.program, ports_));
}

void ProgramManager::remember(std::uint32_t generation, const LoadedProgram& loaded) {
  constexpr std::size_t generations_kept = 4;
  generations_.push_back({generation, loaded.program.rig.params(), loaded.scenes_file});
  if (generations_.size() > generations_kept) generations_.pop_front();
}

void ProgramManager::follow(const ShowPlayer::Change& change) {
  const LoadedProgram& loaded = change.loaded;
  remember(change.generation, loaded);
  request_.time_s = change.place.tape_s.value_or(request_.time_s);
  is_stale_ = change.is_stale;
  adopt(loaded);
  if (loaded.show && !change.is_edit && !change.place.tape_s)
    messages_.info(
        fmt::format("rig {} of {}: {}", loaded.entry + 1, loaded.entries(), loaded.name));
}

// The files of a piece that is cued are watched too.
void ProgramManager::follow_show() {
  if (std::exchange(show_changes_, show_.changes()) == show_.changes()) return;
  std::vector<const Program*> programs;
  for (const LoadedProgram* loaded : show_.in_use()) programs.push_back(&loaded->program);
  videos_.keep_only(programs);
  watch();
  publish(status().error);
}

void ProgramManager::watch() {
  std::vector<std::filesystem::path> files = loaded_.files;
  files.insert(files.end(), faulty_files_.begin(), faulty_files_.end());
  if (const LoadedProgram* cued = show_.cued())
    files.insert(files.end(), cued->files.begin(), cued->files.end());
  watcher_.watch(files);
}

void ProgramManager::update() {
  const std::scoped_lock lock(mutex_);
  show_.update();
  if (std::exchange(is_stale_, false)) load_again();
  follow_show();
}

void ProgramManager::restart(ProgramRequest request, LoadedProgram loaded,
                             const SharedProcessor::Start& start,
                             std::optional<int> playback_rate_hz,
                             std::vector<TapeMachine::ReelRigs> reels) {
  const std::scoped_lock lock(mutex_);
  const PieceFiles::Setup files{start.setup.rate_hz * start.setup.slow, playback_rate_hz,
                                std::max(start.start_s - start.state.piece_origin_s(), 0.0)};
  std::shared_ptr<Piece> piece =
      show_.start(loaded, {files, start.ports.deck, std::move(reels), start.ports.sequence,
                           start.state.time_s().value_or(-1)});
  videos_.keep_only(std::array<const Program*, 1>{&loaded.program});
  remember(processor_.restart(playable(loaded), start, std::move(piece)), loaded);
  if (!loaded.error.empty() && loaded.error != loaded_.error)
    messages_.warn(with_last_good(loaded.error));
  request_ = std::move(request);
  watcher_ = {};
  adopt(std::move(loaded));
}

void ProgramManager::connect_port(int slot, const std::string& name) {
  const std::scoped_lock lock(mutex_);
  ports_.at(slot) = name;
  const std::filesystem::path map = controller_maps_.map_for(name);
  try {
    show_.mark_stale();
    play(loaded_, true);
    if (slot < MidiHub::own_slots) return;
    messages_.info(fmt::format("MIDI from {}{}{}", name, map.empty() ? "" : ", by the map ",
                               map.stem().string()));
  } catch (const std::exception& error) {
    messages_.warn(error.what());
  }
}

std::string ProgramManager::port_name(int slot) const {
  const std::scoped_lock lock(mutex_);
  return ports_.at(slot);
}

// `loaded` was found by name, but names go by the order of the set list. If the piece that is
// playing now has another, this loads that one in its place. Returns whether it is that piece.
bool ProgramManager::find_playing_piece(ProgramRequest& request, LoadedProgram& loaded,
                                        const std::function<LoadedProgram()>& load) const {
  if (!loaded.show || !loaded_.show || request.entry_name != loaded_.name ||
      request.rig != request_.rig)
    return loaded.name == loaded_.name;
  const std::optional<std::size_t> entry = find_again(*loaded_.show, loaded_.entry, *loaded.show);
  const std::size_t wanted = entry.value_or(std::min(loaded_.entry, loaded.entries() - 1));
  if (wanted != loaded.entry) {
    request.entry = wanted;
    request.entry_name = loaded.show->set_list[wanted].name;
    loaded = load();
  }
  return entry.has_value();
}

// If the next piece has begun meanwhile, that one is loaded again instead.
void ProgramManager::play(LoadedProgram loaded, bool is_same_piece) {
  if (!is_same_piece) {
    show_.change(std::move(loaded));
  } else if (!show_.edit(std::move(loaded))) {
    is_stale_ = true;
  }
  follow_show();
}

// Returns whether the program changed.
bool ProgramManager::load_again() {
  show_.mark_stale();
  ProgramRequest request = ShowPlayer::Place{loaded_.entry, loaded_.name}.applied_to(request_);
  LoadedProgram loaded;
  try {
    load_last_good(request, false, loaded);
    const bool is_same_piece = find_playing_piece(request, loaded, [&] {
      LoadedProgram other;
      load_last_good(request, false, other);
      return other;
    });
    if (!loaded.error.empty()) messages_.warn(with_last_good(loaded.error));
    if (loaded.error.empty() || loaded.texts != loaded_.texts) {
      play(loaded, is_same_piece);
      return true;
    }
  } catch (const std::exception& error) {
    messages_.warn(loaded.error = error.what());
  }
  faulty_files_ = std::move(loaded.files);  // the error may be in a new file
  watch();
  publish(loaded.error);
  return false;
}

ProgramRequest ProgramManager::request() const {
  const std::scoped_lock lock(mutex_);
  ProgramRequest request = request_;
  request.entry = loaded_.entry;
  request.entry_name = loaded_.name;
  return request;
}

void ProgramManager::replace(ProgramRequest request) {
  const std::scoped_lock lock(mutex_);
  LoadedProgram loaded = load_program(request);
  const bool is_same_piece =
      find_playing_piece(request, loaded, [&] { return load_program(request); });
  if (request.rig != request_.rig || request.maps != request_.maps ||
      request.settings != request_.settings || request.still != request_.still)
    show_.mark_stale();
  request.last_good.insert(request_.last_good.begin(), request_.last_good.end());
  std::swap(request_, request);
  try {
    play(std::move(loaded), is_same_piece);
  } catch (...) {
    request_ = std::move(request);
    throw;
  }
  watcher_ = {};  // all earlier changes have just been loaded
  watch();
}

void ProgramManager::adopt(LoadedProgram loaded) {
  std::ranges::copy(detail_warnings(loaded.program.rig, processor_.rate_hz()),
                    std::back_inserter(loaded.warnings));
  const auto warn_of_new = [this](const auto& warnings, const auto& known) {
    for (const Diagnostic& warning : warnings) {
      if (std::ranges::count(known, warning.what, &Diagnostic::what) == 0)
        messages_.warn(to_string(warning));
    }
  };
  warn_of_new(loaded.warnings, loaded_.warnings);
  if (loaded.show && loaded_.show) warn_of_new(loaded.show->warnings, loaded_.show->warnings);
  loaded_ = std::move(loaded);
  faulty_files_.clear();
  watch();
  request_.remember(loaded_.texts);
  publish(loaded_.error);
}

void ProgramManager::reload() {
  const std::scoped_lock lock(mutex_);
  watcher_ = {};  // our own write must not trigger another reload
  watch();
  load_again();
}

void ProgramManager::reload_if_saved() {
  const std::scoped_lock lock(mutex_);
  if (watcher_.was_saved() && load_again() && loaded_.error.empty())
    messages_.info("reloaded " + loaded_.name);
}

void ProgramManager::handle_command(const ControlCommand& command) {
  const std::scoped_lock lock(mutex_);
  show_.handle_command(command);
  follow_show();
}

void ProgramManager::close_videos() {
  const std::scoped_lock lock(mutex_);
  videos_.close();
}

void ProgramManager::save_stored_scene(std::uint32_t generation, int number,
                                       const std::vector<ParamValue>& settings) {
  try {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(generations_, generation, &Generation::number);
    if (found == generations_.end()) return;
    create_folder(found->scenes_file.parent_path());
    save_scene(found->scenes_file, number, settings, found->params);
    messages_.info(fmt::format("stored scene {} in {}", number, found->scenes_file.string()));
  } catch (const std::exception& error) {
    return messages_.warn(
        fmt::format("scene {} will last only while this piece plays: {}", number, error.what()));
  }
  reload();
}

void ProgramManager::save_keyframe(const KeyframeRequest& press) {
  const ProgramStatus now = status();
  RigDocument doc(now.rig_file, now.rig_text);
  if (!doc.has_own_file() || !request().tape.empty())
    throw Error("keys go into the rig's own file", "play a copy of the rig, with no tape");
  doc.check_file_unchanged();
  doc.edit([&](RigEditor& text) { press.write(text); });
  doc.save_as(now.rig_file);
  messages_.info(
      fmt::format("set a key at {:.3g} in {}", press.command.amount, now.rig_file.string()));
  reload();
}

void ProgramManager::publish(std::string error) {
  ProgramStatus now = program_status(loaded_, show_, std::move(error));
  const std::scoped_lock lock(status_mutex_);
  status_ = std::move(now);
}

ProgramStatus ProgramManager::status() const {
  const std::scoped_lock lock(status_mutex_);
  return status_;
}

}  // namespace animac
