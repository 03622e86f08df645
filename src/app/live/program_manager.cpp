#include "app/live/program_manager.hpp"

#include <fmt/format.h>

#include <utility>

#include "app/edit/rig_document.hpp"
#include "app/files/load_program.hpp"
#include "app/files/settings_files.hpp"
#include "app/files/shipped_files.hpp"
#include "devices/midi/hub.hpp"
#include "load/formats/controls/scene_file.hpp"
#include "load/program/detail_warnings.hpp"

namespace animac {

ProgramManager::ProgramManager(ProgramRequest request, LoadedProgram first,
                               SharedProcessor& processor, MessageQueue& messages,
                               const std::optional<std::string>& blender)
    : processor_(processor),
      messages_(messages),
      request_(std::move(request)),
      loaded_(std::move(first)),
      videos_(messages, blender) {
  watcher_.watch(loaded_.files);
  for (Diagnostic& warning : detail_warnings(loaded_.program.rig, processor_.rate_hz())) {
    messages_.warn(to_string(warning));
    loaded_.warnings.push_back(std::move(warning));
  }
  offer(loaded_, ProgramChangeKind::edit);  // so that a control for one port ignores the others
  if (!loaded_.error.empty()) messages_.warn(with_last_good(loaded_.error));
  request_.remember(loaded_.texts);
  publish(loaded_.error);
}

Program ProgramManager::playable(const LoadedProgram& loaded) {
  return videos_.opened(controller_maps_.apply_maps(loaded.program, ports_));
}

void ProgramManager::remember(std::uint32_t generation, const LoadedProgram& loaded) {
  constexpr std::size_t generations_kept = 4;
  generations_.push_back({generation, loaded.program.rig.params(), loaded.scenes_file});
  if (generations_.size() > generations_kept) generations_.pop_front();
}

void ProgramManager::offer(const LoadedProgram& loaded, ProgramChangeKind change) {
  remember(processor_.offer(playable(loaded), change)->generation(), loaded);
}

void ProgramManager::restart(ProgramRequest request, LoadedProgram loaded,
                             const SharedProcessor::Start& start) {
  const std::scoped_lock lock(mutex_);
  remember(processor_.restart(playable(loaded), start), loaded);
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
    offer(loaded_, ProgramChangeKind::edit);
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

// Finds the entry by name if it can, and else by index. Returns whether the program changed.
bool ProgramManager::load(std::size_t entry, std::string name) {
  const bool stays = name == loaded_.name;
  request_.entry = entry;
  request_.entry_name = std::move(name);
  LoadedProgram loaded;
  try {
    load_last_good(request_, !stays, loaded);
    if (!loaded.error.empty()) messages_.warn(with_last_good(loaded.error));
    if (!stays || loaded.error.empty() || loaded.texts != loaded_.texts) {
      offer(loaded,
            loaded.name == loaded_.name ? ProgramChangeKind::edit : ProgramChangeKind::next_figure);
      adopt(std::move(loaded));
      return true;
    }
  } catch (const std::exception& error) {
    messages_.warn(loaded.error = error.what());
    if (!stays) return false;
  }
  loaded.files.insert(loaded.files.end(), loaded_.files.begin(), loaded_.files.end());
  watcher_.watch(loaded.files);  // the error may be in a new file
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
  offer(loaded,
        loaded.name == loaded_.name ? ProgramChangeKind::edit : ProgramChangeKind::next_figure);
  request.last_good.merge(request_.last_good);
  request_ = std::move(request);
  watcher_ = {};  // all earlier changes have just been loaded
  adopt(std::move(loaded));
}

void ProgramManager::adopt(LoadedProgram loaded) {
  std::ranges::copy(detail_warnings(loaded.program.rig, processor_.rate_hz()),
                    std::back_inserter(loaded.warnings));
  for (const Diagnostic& warning : loaded.warnings) {
    const auto is_same = [&](const Diagnostic& old) { return old.what == warning.what; };
    if (std::ranges::none_of(loaded_.warnings, is_same)) messages_.warn(to_string(warning));
  }
  loaded_ = std::move(loaded);
  watcher_.watch(loaded_.files);
  request_.remember(loaded_.texts);
  publish(loaded_.error);
}

void ProgramManager::reload() {
  const std::scoped_lock lock(mutex_);
  watcher_ = {};  // our own write must not trigger another reload
  watcher_.watch(loaded_.files);
  load_again();
}

void ProgramManager::reload_if_saved() {
  const std::scoped_lock lock(mutex_);
  if (watcher_.was_saved() && load_again() && loaded_.error.empty())
    messages_.info("reloaded " + loaded_.name);
}

// The list stops at its ends, and a rig that has never loaded is skipped.
void ProgramManager::handle_command(const ControlCommand& command) {
  const std::scoped_lock lock(mutex_);
  const int step = command.type == CommandType::next_rig       ? 1
                   : command.type == CommandType::previous_rig ? -1
                                                               : 0;
  const auto entries = static_cast<int>(loaded_.entries());
  int entry = step == 0 ? command.number - 1 : static_cast<int>(loaded_.entry) + step;
  for (; entry >= 0 && entry < entries && std::cmp_not_equal(entry, loaded_.entry); entry += step) {
    if (loaded_.show && load(entry, loaded_.show->set_list[entry].name))
      return messages_.info(fmt::format("rig {} of {}: {}", entry + 1, entries, loaded_.name));
    if (step == 0) return;
  }
}

void ProgramManager::follow_tape(double time_s) {
  const std::scoped_lock lock(mutex_);
  request_.time_s = time_s;
  load(loaded_.entry, "");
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
    std::error_code ignored;  // writing will fail too, and say why
    create_directories(found->scenes_file.parent_path(), ignored);
    save_scene(found->scenes_file, number, settings, found->params);
    messages_.info(fmt::format("stored scene {} in {}", number, found->scenes_file.string()));
  } catch (const std::exception& error) {
    return messages_.warn(
        fmt::format("scene {} will last only until the next reload: {}", number, error.what()));
  }
  reload();
}

void ProgramManager::save_keyframe(const KeyframeRequest& press) {
  const Status now = status();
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
  const Program& program = loaded_.program;
  const bool has_joystick = std::ranges::any_of(
      program.controls, [](const Control& control) { return is_joystick(control.knob.source); });
  const bool listens = inputs_used(program) > 0;
  const std::scoped_lock lock(status_mutex_);
  status_ = {loaded_.name,     loaded_.entry,   loaded_.entries(), loaded_.learned_file,
             std::move(error), listens,         has_joystick,      loaded_.show.has_value(),
             loaded_.rig_file, loaded_.rig_text};
  if (!loaded_.show) return;
  status_.show_file = find_rig(disk(), request_.rig);
  status_.show_text = loaded_.texts[status_.show_file.string()];
}

ProgramManager::Status ProgramManager::status() const {
  const std::scoped_lock lock(status_mutex_);
  return status_;
}

}  // namespace animac
