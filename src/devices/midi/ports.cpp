#include "devices/midi/ports.hpp"

#include "devices/midi/backend.hpp"
#include "devices/midi/port_names.hpp"
#include "devices/sound/driver_thread.hpp"
#include "platform/stderr_silencer.hpp"

namespace animac {

std::vector<MidiPort> midi_ports() {
  const StderrSilencer silencer;
  return call_driver([] {
    std::vector<MidiPort> ports;
    bool follows_another = false;
    for (const MidiBackendFactory& open : midi_factories()) {
      const std::unique_ptr<MidiBackend> backend = open("animac-probe", {});
      if (!backend) continue;
      const std::string driver = backend->driver();
      for (const std::string& name : backend->sources()) {
        if (is_selectable_port(name, follows_another)) {
          ports.push_back({name, driver, is_hardware(name, driver)});
        }
      }
      follows_another = true;
    }
    return ports;
  });
}

}  // namespace animac
