#include "devices/midi/port_manager.hpp"

#include <bit>

#include "devices/midi/port_names.hpp"
#include "devices/midi/serial_midi.hpp"
#include "devices/device_names.hpp"

namespace animac {
namespace {

// Each try costs a client, so a port that another program holds is tried less and less often.
bool is_worth_a_try(unsigned scans_refused) {
  return scans_refused % 16 == 0 || std::has_single_bit(scans_refused);
}

}  // namespace

MidiSwitchboard::MidiSwitchboard(MidiReception& reception, const std::vector<MidiOpener>& openers,
                                 MidiOpener server)
    : reception_(reception), server_(std::move(server)) {
  for (const MidiOpener& open : openers) {
    if (systems_.size() == MidiSlots::own) break;
    systems_.emplace_back();
    if (!open_system(static_cast<int>(systems_.size()) - 1, open)) systems_.pop_back();
  }
  if (server_ && systems_.size() < MidiSlots::own) {
    server_index_ = static_cast<int>(systems_.size());
    systems_.emplace_back();
    open_system(server_index_, server_);
  }
  if (reception.serial_wishes().empty()) return;
  systems_.push_back(open_serial_midi(
      reception.serial_wishes(),
      std::bind_front(&MidiReception::hear, &reception, static_cast<int>(systems_.size())),
      std::bind_front(&MidiReception::complain, &reception)));
}

bool MidiSwitchboard::open_system(int index, const MidiOpener& open) {
  systems_[index] = open("animac", std::bind_front(&MidiReception::hear, &reception_, index));
  if (systems_[index] && systems_[index]->open_own_ports(index)) {
    lines_[index] = Line{{.system = index}, WayBack::open};
    reception_.admit(index, index, "animac:in");
  }
  return systems_[index] != nullptr;
}

// A dead one goes once a scan has let go of all its ports.
void MidiSwitchboard::rejoin_server() {
  constexpr unsigned scans_between_tries = 5;
  if (server_index_ < 0) return;
  std::unique_ptr<MidiSystem>& system = systems_[server_index_];
  const auto is_its = [this](const auto& line) {
    return line && line->source.system == server_index_;
  };
  if (system && !system->alive() && std::ranges::none_of(lines_, is_its)) system.reset();
  if (!system && ++scans_without_server_ % scans_between_tries == 0)
    open_system(server_index_, server_);
}

void MidiSwitchboard::scan() {
  rejoin_server();
  const std::vector<Source> sources = list_sources();
  for (int slot = 0; std::optional<Line>& line : lines_) {
    if (line) check(slot, *line, sources);
    ++slot;
  }

  std::map<std::string, unsigned> refused;
  for (const Source& source : sources) {
    if (is_joined(source)) continue;
    const std::string driver = systems_[source.system]->driver();
    const MidiPort port{stable_name(source.name), driver, is_hardware(source.name, driver)};
    if (driver != serial_driver && !reception_.wants(port)) continue;
    const unsigned scans = scans_refused_[source.name];
    if (!is_worth_a_try(scans) || !join(source)) refused[source.name] = scans + 1;
  }
  scans_refused_ = std::move(refused);
}

std::vector<MidiSwitchboard::Source> MidiSwitchboard::list_sources() {
  std::vector<Source> sources;
  for (int index = 0; index < std::ssize(systems_); ++index) {
    if (!systems_[index] || !systems_[index]->alive()) continue;
    const std::vector<std::string> names = systems_[index]->sources();
    for (auto name = names.begin(); name != names.end(); ++name) {
      if (!is_offered(*name, index > 0)) continue;
      sources.push_back({index, *name, static_cast<int>(std::count(names.begin(), name, *name)),
                         static_cast<int>(std::ranges::count(names, *name))});
    }
  }
  return sources;
}

// Frees the slot if its port has left, even if only for a moment.
void MidiSwitchboard::check(int slot, Line& line, std::span<const Source> sources) {
  MidiSystem& system = *systems_[line.source.system];
  if (slot < MidiSlots::own) {
    if (system.alive()) return;
  } else if (std::ranges::count(sources, line.source) > 0 && system.is_listening(slot)) {
    // The way back may come later than the source, or leave without it.
    if (line.way_back == WayBack::none || !system.is_speaking(slot)) {
      line.way_back = WayBack::untried;
    }
    return;
  }
  reception_.dismiss(line.source.system, slot);
  system.hang_up(slot);
  slots_.release(slot);
  lines_[slot].reset();
}

bool MidiSwitchboard::is_joined(const Source& source) const {
  return std::ranges::any_of(lines_,
                             [&](const auto& line) { return line && line->source == source; });
}

bool MidiSwitchboard::join(const Source& source) {
  const std::optional<int> slot = slots_.choose(source.name);
  if (!slot || !systems_[source.system]->listen(*slot, source.name, source.nth)) return false;
  slots_.take(*slot, source.name);
  lines_[*slot] = Line{source};
  reception_.admit(source.system, *slot, stable_name(source.name));
  return true;
}

void MidiSwitchboard::send(int slot, MidiMessage message) {
  std::optional<Line>& line = lines_[slot];
  if (!line || !systems_[line->source.system]->alive()) return;
  if (line->way_back == WayBack::untried) {
    line->way_back = open_way_back(slot, line->source) ? WayBack::open : WayBack::none;
  }
  if (line->way_back == WayBack::open) systems_[line->source.system]->send(slot, message);
}

bool MidiSwitchboard::open_way_back(int slot, const Source& source) {
  MidiSystem& system = *systems_[source.system];
  const std::optional<std::string> name = way_back(source.name, system.destinations());
  return name && system.speak(slot, *name, source.nth);
}

}  // namespace animac
