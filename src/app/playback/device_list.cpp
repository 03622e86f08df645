#include "app/playback/device_list.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/playback/controller_maps.hpp"
#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "devices/device_names.hpp"
#include "devices/midi/ports.hpp"
#include "devices/midi/serial_port.hpp"
#include "devices/sound/audio_system.hpp"

namespace animac {
namespace {

// Listing leaves every card as it is, and a server shows its card's other rates only by taking
// them.
std::string describe_outputs(const AudioSystem& sound, const AudioDevice& device) {
  const std::string outputs = counted(device.outputs, "output");
  if (device.is_converter()) return "may resample or mix, so only for --monitor";
  if (device.is_behind_server()) {
    const int volume = device.volume_percent;
    return fmt::format("{}, now at {} Hz{}; plays at the highest rate that {} can give it", outputs,
                       device.default_rate_hz,
                       volume == 100 ? ""
                       : volume == 0 ? " and muted"
                                     : fmt::format(" and {}% volume", volume),
                       device.driver);
  }
  const std::vector<int> rates = sound.rates_hz(device, std::min(device.outputs, 2));
  return fmt::format("{}, {}{}", outputs,
                     rates.empty() ? "busy, or at no rate from 44100 to 192000 Hz"
                                   : fmt::format("{} Hz", fmt::join(rates, " ")),
                     device.resamples ? ", through software that may resample" : "");
}

std::string describe_audio_devices() {
  const AudioSystem sound;
  std::string text;
  const auto add = [&](const AudioDevice& device, const std::string& facts) {
    text += fmt::format("  {}\n      {}\n", printable(device.full_name()), printable(facts));
    if (!device.aliases.empty())
      text += fmt::format("      also called {}\n", printable(quoted_choices(device.aliases)));
  };
  const auto error = [](const AudioDevice& device) { return device.error + ", " + device.remedy; };
  for (const AudioDevice& device : sound.devices())
    add(device, device.error.empty() ? describe_outputs(sound, device) : error(device));
  for (const AudioDevice& device : sound.input_devices()) {
    add(device, device.error.empty() ? counted(device.inputs, "input") + ", for --input-device"
                                     : "for --input-device, but " + error(device));
  }
  return text.empty() ? "  none found; `animac play` shows the virtual scope\n" : text;
}

std::string describe_midi() {
  std::string text;
  const ControllerMaps controllers;
  for (const MidiPort& port : midi_ports()) {
    const std::string map = controllers.map_for(port.name).stem().string();
    text += fmt::format("  {}\n      through {}{}{}\n", printable(port.name), port.driver,
                        map.empty() ? "" : ", with the map ", map);
  }
  return text.empty() ? "  none found\n" : text;
}

std::string describe_serial() {
  std::string text;
  for (const auto& [path, description] : usb_serial_ports())
    text += fmt::format("  {}\n      {}\n", printable(path), printable(description));
  return text.empty() ? "  none found\n" : text;
}

}  // namespace

std::string describe_devices() {
  const std::string devices = describe_audio_devices();
  return fmt::format(
      "Sound cards, for --device:\n{}\nMIDI ports, for --midi:\n{}\nSerial ports, for "
      "--serial:\n{}",
      devices, describe_midi(), describe_serial());
}

}  // namespace animac
