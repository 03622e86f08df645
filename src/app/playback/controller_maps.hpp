#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "core/engine/program.hpp"
#include "devices/midi/ports.hpp"

namespace animac {

// The name of the MIDI port in each slot; empty for none.
using PortNames = std::array<std::string, max_midi_ports>;

bool port_matches(std::string_view part, std::string_view name);

// True if --midi names the port or, without --midi, if it is a hardware port.
bool is_port_wanted(const MidiPort& port, std::span<const std::string> named);

// The shipped controller maps, matched by MIDI port name.
class ControllerMaps {
 public:
  ControllerMaps();

  // Empty for an unknown controller.
  std::filesystem::path map_for(std::string_view port) const;

  // Gives each known controller its map instead of the default one, and binds controls that name a
  // port to that port's slot. Throws Error if a shipped map is invalid.
  Program apply_maps(Program program, const PortNames& ports) const;

 private:
  std::vector<std::pair<std::string, std::filesystem::path>> known_;
};

}  // namespace animac
