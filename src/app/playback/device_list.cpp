#include "app/playback/device_list.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <system_error>

#include "app/playback/controller_maps.hpp"
#include "core/base/diagnostic.hpp"
#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "devices/device_names.hpp"
#include "devices/midi/ports.hpp"
#include "devices/midi/serial_port.hpp"
#include "devices/sound/audio_system.hpp"
#include "platform/child_process.hpp"
#include "platform/stop_signals.hpp"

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
                     device.resamples ? ", but shared with other programs: " + device.remedy : "");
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

std::vector<std::string> card_names_from(const std::filesystem::path& animac) {
  const auto check_stop = [] {
    if (stop_requested()) throw Error("the search for sound cards was stopped", "");
  };
  ChildProcess child({animac.string(), "devices", "--names"}, ChildProcess::Output::read);
  std::vector<std::string> lines(1);
  for (char c = 0; child.read({&c, 1}, check_stop);) {
    if (c == '\n') {
      lines.emplace_back();
    } else if (c != '\r') {
      lines.back() += c;
    }
  }
  if (child.finish(check_stop) != 0)
    throw Error("the sound cards could not be listed", "run `animac devices` to see why");
  lines.pop_back();
  return lines;
}

}  // namespace

std::string list_card_names() {
  const AudioSystem sound;
  std::string text;
  for (const AudioDevice& device : sound.devices()) text += printable(device.full_name()) + '\n';
  return text;
}

std::vector<std::string> scan_card_names(const std::filesystem::path& animac,
                                         const std::vector<AudioDevice>& in_use) {
  std::vector<std::string> names;
  try {
    names = card_names_from(animac);
  } catch (const std::system_error& error) {
    throw Error({animac.string()},
                fmt::format("could not be run to list the cards ({})", error.what()),
                "quit, and `animac play --resume`");
  }
  for (const AudioDevice& card : in_use) {
    // A busy card's name is not shortened as PortAudio's is.
    const auto found = std::ranges::find_if(names, [&](const std::string& name) {
      return name == card.full_name() ||
             name.ends_with(fmt::format("({}) [{}]", card.hardware, card.driver));
    });
    (found == names.end() ? names.emplace_back() : *found) = card.full_name();
  }
  return names;
}

std::string describe_devices() {
  const std::string devices = describe_audio_devices();
  return fmt::format(
      "Sound cards, for --device:\n{}\nMIDI ports, for --midi:\n{}\nSerial ports, for "
      "--serial:\n{}",
      devices, describe_midi(), describe_serial());
}

}  // namespace animac
