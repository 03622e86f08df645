#include "devices/midi/ports.hpp"

#include "devices/midi/port_names.hpp"
#include "devices/midi/backend.hpp"
#include "devices/sound/driver_thread.hpp"
#include "platform/stderr_silencer.hpp"

namespace animac {

std::vector<MidiPort> midi_ports() {
  const Hushed hushed;
  return call_driver([] {
    std::vector<MidiPort> ports;
    bool follows_another = false;
    for (const MidiOpener& open : midi_openers()) {
      const std::unique_ptr<MidiSystem> system = open("animac-probe", {});
      if (!system) continue;
      const std::string driver = system->driver();
      for (const std::string& name : system->sources()) {
        if (is_offered(name, follows_another)) {
          ports.push_back({name, driver, is_hardware(name, driver)});
        }
      }
      follows_another = true;
    }
    return ports;
  });
}

}  // namespace animac
