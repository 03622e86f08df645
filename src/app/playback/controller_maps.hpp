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

// By --midi, or with none of that by being a device.
bool is_port_wanted(const MidiPort& port, std::span<const std::string> named);

// The shipped maps, which know their controllers by the names of their ports.
class ControllerMaps {
 public:
  ControllerMaps();

  // Empty if it is not a known one.
  std::filesystem::path map_for(std::string_view port) const;

  // Gives each known controller its map, in place of the default one, and ties to their slots the
  // controls that name a port. Throws Error if a shipped map is faulty.
  Program apply_maps(Program program, const PortNames& ports) const;

 private:
  std::vector<std::pair<std::string, std::filesystem::path>> known_;
};

}  // namespace animac
