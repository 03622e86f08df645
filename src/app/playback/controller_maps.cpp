#include "app/playback/controller_maps.hpp"

#include "app/files/shipped_files.hpp"
#include "core/base/text.hpp"
#include "devices/device_names.hpp"
#include "load/formats/controls/map_file.hpp"
#include "media/input_file.hpp"
#include "tape/file/program_request.hpp"

namespace animac {

bool port_matches(std::string_view part, std::string_view name) {
  // JACK's bridges and Windows change the spaces and dashes in a name.
  const auto bare = [](std::string_view text) {
    std::string letters = lower_case(text);
    std::erase_if(letters, [](char c) { return c == ' ' || c == '-' || c == '_'; });
    return letters;
  };
  return !name.empty() && bare(name).find(bare(part)) != std::string::npos;
}

// A software port is opened only on request: it may be playing something else, or also be connected
// to animac:in.
bool is_port_wanted(const MidiPort& port, std::span<const std::string> named) {
  const auto fits = [&](const std::string& part) {
    return port_matches(stable_name(part), port.name);
  };
  return named.empty() ? port.hardware : std::ranges::any_of(named, fits);
}

ControllerMaps::ControllerMaps() {
  for (const std::filesystem::path& path : shipped_maps()) {
    TomlFile file = read_toml(path);
    for (std::string& name : read_controllers(file)) known_.emplace_back(std::move(name), path);
  }
}

std::filesystem::path ControllerMaps::map_for(std::string_view port) const {
  const auto found = std::ranges::find_if(
      known_, [&](const auto& known) { return port_matches(known.first, port); });
  return found == known_.end() ? std::filesystem::path() : found->second;
}

Program ControllerMaps::apply_maps(Program program, const PortNames& ports) const {
  PortSet mapped;
  for (std::size_t slot = 0; slot < ports.size(); ++slot) {
    const std::filesystem::path path = map_for(ports[slot]);
    if (path.empty()) continue;
    mapped.set(slot);
    TomlFile file = read_toml(path);
    for (Control& control : read_map(file, program.rig).controls) {
      control.layer = controller_layer;
      control.port = ports[slot];
      control.knob.ports = PortSet().set(slot);
      program.controls.push_back(std::move(control));
    }
  }
  for (Control& control : program.controls) {
    if (control.layer == default_layer) {
      control.knob.ports = ~mapped;
      control.takeover = Takeover::scale;  // a real knob starts wherever it was left
    }
    if (control.layer == controller_layer || control.port.empty()) continue;
    for (std::size_t slot = 0; slot < ports.size(); ++slot)
      control.knob.ports[slot] = port_matches(control.port, ports[slot]);
  }
  return program;
}

}  // namespace animac
