#include "devices/midi/switchboard.hpp"

#include <bit>

#include "devices/midi/names.hpp"
#include "devices/midi/serial_midi.hpp"
#include "devices/names.hpp"

namespace animac {
namespace {

// Each try costs a client, so a port that another program holds is tried less and less often.
bool is_worth_a_try(unsigned scans_refused) {
  return scans_refused % 16 == 0 || std::has_single_bit(scans_refused);
}

}  // namespace

MidiSwitchboard::MidiSwitchboard(MidiReception& reception, const std::vector<MidiOpener>& openers)
    : reception_(reception) {
  for (const MidiOpener& open : openers) {
    const int index = static_cast<int>(systems_.size());
    if (index == MidiSlots::own) break;
    auto system = open("animac", std::bind_front(&MidiReception::hear, &reception, index));
    if (!system) continue;
    if (system->open_own_ports(index)) {
      lines_[index] = Line{{.system = index}, WayBack::open};
      reception_.admit(index, index, "animac:in");
    }
    systems_.push_back(std::move(system));
  }
  if (reception.serial_wishes().empty()) return;
  systems_.push_back(open_serial_midi(
      reception.serial_wishes(),
      std::bind_front(&MidiReception::hear, &reception, static_cast<int>(systems_.size())),
      std::bind_front(&MidiReception::complain, &reception)));
}

void MidiSwitchboard::scan() {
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
    if (!systems_[index]->alive()) continue;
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
