#include "app/live/program_manager.hpp"

#include <fmt/core.h>

#include <utility>

#include "devices/midi/hub.hpp"
#include "load/formats/controls/scene_file.hpp"
#include "load/program/detail_warnings.hpp"
#include "app/edit/rig_document.hpp"

namespace animac {

Repertoire::Repertoire(ActRequest request, LoadedAct first, Engine& engine, Bulletin& bulletin)
    : engine_(engine),
      bulletin_(bulletin),
      request_(std::move(request)),
      loaded_(std::move(first)) {
  watch_.watch(loaded_.files);
  for (Diagnostic& warning : detail_warnings(loaded_.act.rig, engine_.setup().rate_hz)) {
    bulletin_.warn(to_string(warning));
    loaded_.warnings.push_back(std::move(warning));
  }
  offer(loaded_, Change::edit);  // so that a control for one port hears no other
  if (!loaded_.fault.empty()) bulletin_.warn(with_last_good(loaded_.fault));
  request_.remember(loaded_.texts);
  publish(loaded_.fault);
}

void Repertoire::offer(const LoadedAct& loaded, Change change) {
  constexpr std::size_t editions_kept = 4;
  const auto cast = engine_.offer(videos_.opened(controllers_.wire_up(loaded.act, ports_)), change);
  editions_.push_back({cast->edition(), loaded.act.rig.params(), loaded.scenes_file});
  if (editions_.size() > editions_kept) editions_.pop_front();
}

void Repertoire::plug_in(int slot, const std::string& name) {
  const std::scoped_lock lock(mutex_);
  ports_.at(slot) = name;
  const std::filesystem::path map = controllers_.map_for(name);
  try {
    offer(loaded_, Change::edit);
    if (slot < MidiHub::own_slots) return;
    bulletin_.tell(fmt::format("MIDI from {}{}{}", name, map.empty() ? "" : ", by the map ",
                               map.stem().string()));
  } catch (const std::exception& error) {
    bulletin_.warn(error.what());
  }
}

std::string Repertoire::port_name(int slot) const {
  const std::scoped_lock lock(mutex_);
  return ports_.at(slot);
}

// The name counts first, wherever in the list it now stands. False if the act stays as it was.
bool Repertoire::load(std::size_t entry, std::string name) {
  const bool stays = name == loaded_.name;
  request_.entry = entry;
  request_.entry_name = std::move(name);
  LoadedAct loaded;
  try {
    load_last_good(request_, !stays, loaded);
    if (!loaded.fault.empty()) bulletin_.warn(with_last_good(loaded.fault));
    if (!stays || loaded.fault.empty() || loaded.texts != loaded_.texts) {
      offer(loaded, loaded.name == loaded_.name ? Change::edit : Change::next_figure);
      adopt(std::move(loaded));
      return true;
    }
  } catch (const std::exception& error) {
    bulletin_.warn(loaded.fault = error.what());
    if (!stays) return false;
  }
  loaded.files.insert(loaded.files.end(), loaded_.files.begin(), loaded_.files.end());
  watch_.watch(loaded.files);  // the fault may be in one that is new
  publish(loaded.fault);
  return false;
}

ActRequest Repertoire::request() const {
  const std::scoped_lock lock(mutex_);
  ActRequest request = request_;
  request.entry = loaded_.entry;
  request.entry_name = loaded_.name;
  return request;
}

void Repertoire::replace(ActRequest request) {
  const std::scoped_lock lock(mutex_);
  LoadedAct loaded = load_act(request);
  offer(loaded, loaded.name == loaded_.name ? Change::edit : Change::next_figure);
  request.last_good.merge(request_.last_good);
  request_ = std::move(request);
  watch_ = {};  // all that has been written so far has just been read
  adopt(std::move(loaded));
}

void Repertoire::adopt(LoadedAct loaded) {
  std::ranges::copy(detail_warnings(loaded.act.rig, engine_.setup().rate_hz),
                    std::back_inserter(loaded.warnings));
  for (const Diagnostic& warning : loaded.warnings) {
    const auto is_same = [&](const Diagnostic& old) { return old.what == warning.what; };
    if (std::ranges::none_of(loaded_.warnings, is_same)) bulletin_.warn(to_string(warning));
  }
  loaded_ = std::move(loaded);
  watch_.watch(loaded_.files);
  request_.remember(loaded_.texts);
  publish(loaded_.fault);
}

void Repertoire::reload() {
  const std::scoped_lock lock(mutex_);
  watch_ = {};  // what the program has just written is no news
  watch_.watch(loaded_.files);
  load_again();
}

void Repertoire::reload_if_saved() {
  const std::scoped_lock lock(mutex_);
  if (watch_.was_saved() && load_again() && loaded_.fault.empty())
    bulletin_.tell("reloaded " + loaded_.name);
}

// The list stops at its ends, and a rig that has never been good is stepped over.
void Repertoire::obey(const Order& order) {
  const std::scoped_lock lock(mutex_);
  const int step = order.verb == Verb::next_rig ? 1 : order.verb == Verb::previous_rig ? -1 : 0;
  const auto entries = static_cast<int>(loaded_.entries());
  int entry = step == 0 ? order.number - 1 : static_cast<int>(loaded_.entry) + step;
  for (; entry >= 0 && entry < entries && std::cmp_not_equal(entry, loaded_.entry); entry += step) {
    if (loaded_.show && load(entry, loaded_.show->set_list[entry].name))
      return bulletin_.tell(fmt::format("rig {} of {}: {}", entry + 1, entries, loaded_.name));
    if (step == 0) return;
  }
}

void Repertoire::follow_tape(double time_s) {
  const std::scoped_lock lock(mutex_);
  request_.time_s = time_s;
  load(loaded_.entry, "");
}

void Repertoire::close_videos() {
  const std::scoped_lock lock(mutex_);
  videos_.close();
}

void Repertoire::keep_scene(std::uint32_t edition, int number,
                            const std::vector<Setting>& settings) {
  try {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(editions_, edition, &Edition::number);
    if (found == editions_.end()) return;
    std::error_code ignored;  // writing will fail too, and say why
    create_directories(found->scenes_file.parent_path(), ignored);
    save_scene(found->scenes_file, number, settings, found->params);
    bulletin_.tell(fmt::format("stored scene {} in {}", number, found->scenes_file.string()));
  } catch (const std::exception& error) {
    return bulletin_.warn(
        fmt::format("scene {} will last only until the next reload: {}", number, error.what()));
  }
  reload();
}

void Repertoire::keep_key(const KeyPress& press) {
  const Status now = status();
  Workbench bench(now.rig_file, now.rig_text);
  if (!bench.has_home() || !request().tape.empty())
    throw Error("keys go into the rig's own file", "play a copy of the rig, with no tape");
  bench.check_untouched();
  bench.edit([&](RigText& text) { press.write(text); });
  bench.save_as(now.rig_file);
  bulletin_.tell(
      fmt::format("set a key at {:.3g} in {}", press.order.amount, now.rig_file.string()));
  reload();
}

void Repertoire::publish(std::string fault) {
  const Act& act = loaded_.act;
  const bool has_joystick = std::ranges::any_of(
      act.controls, [](const Control& control) { return is_joystick(control.knob.source); });
  const bool listens = inputs_heard(act) > 0;
  const std::scoped_lock lock(status_mutex_);
  status_ = {loaded_.name,     loaded_.entry,   loaded_.entries(), loaded_.learned_file,
             std::move(fault), listens,         has_joystick,      loaded_.show.has_value(),
             loaded_.rig_file, loaded_.rig_text};
}

Repertoire::Status Repertoire::status() const {
  const std::scoped_lock lock(status_mutex_);
  return status_;
}

}  // namespace animac
