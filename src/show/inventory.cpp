#include "show/inventory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "devices/midi/ports.hpp"
#include "devices/midi/serial_port.hpp"
#include "devices/sound/sound_system.hpp"
#include "show/hands/controllers.hpp"

namespace animac {
namespace {

std::string describe_cards() {
  const SoundSystem sound;
  std::string text;
  for (const SoundCard& card : sound.cards()) {
    const std::vector<int> rates = sound.rates_hz(card, std::min(card.outputs, 2));
    text += fmt::format("  {}\n      {}, {}{}\n", printable(card.full_name()),
                        counted(card.outputs, "output"),
                        rates.empty() ? "busy, or at no rate from 44100 to 192000 Hz"
                                      : fmt::format("{} Hz", fmt::join(rates, " ")),
                        card.resamples ? ", through software that may resample" : "");
  }
  for (const SoundCard& card : sound.input_cards()) {
    text += fmt::format("  {}\n      {}, for --input-device\n", printable(card.full_name()),
                        counted(card.inputs, "input"));
  }
  return text.empty() ? "  none found; `animac play` shows the virtual scope\n" : text;
}

std::string describe_midi() {
  std::string text;
  const Controllers controllers;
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
  const std::string cards = describe_cards();
  return fmt::format(
      "Sound cards, for --device:\n{}\nMIDI ports, for --midi:\n{}\nSerial ports, for "
      "--serial:\n{}",
      cards, describe_midi(), describe_serial());
}

}  // namespace animac
