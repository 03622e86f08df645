#include "app/playback/device_list.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.hpp"
#include "core/base/message_format.hpp"
#include "devices/midi/ports.hpp"
#include "devices/midi/serial_port.hpp"
#include "devices/device_names.hpp"
#include "devices/sound/audio_system.hpp"
#include "app/playback/controller_maps.hpp"

namespace animac {
namespace {

// Listing leaves every card as it is, and a server shows its card's other rates only by taking
// them.
std::string describe_outputs(const SoundSystem& sound, const SoundCard& card) {
  const std::string outputs = counted(card.outputs, "output");
  if (card.is_converter()) return "may resample or mix, so only for --monitor";
  if (card.is_behind_server()) {
    const int volume = card.volume_percent;
    return fmt::format("{}, now at {} Hz{}; plays at the highest rate that {} can give it", outputs,
                       card.usual_rate_hz,
                       volume == 100 ? ""
                       : volume == 0 ? " and muted"
                                     : fmt::format(" and {}% volume", volume),
                       card.driver);
  }
  const std::vector<int> rates = sound.rates_hz(card, std::min(card.outputs, 2));
  return fmt::format("{}, {}{}", outputs,
                     rates.empty() ? "busy, or at no rate from 44100 to 192000 Hz"
                                   : fmt::format("{} Hz", fmt::join(rates, " ")),
                     card.resamples ? ", through software that may resample" : "");
}

std::string describe_cards() {
  const SoundSystem sound;
  std::string text;
  const auto add = [&](const SoundCard& card, const std::string& facts) {
    text += fmt::format("  {}\n      {}\n", printable(card.full_name()), printable(facts));
    if (!card.aliases.empty())
      text += fmt::format("      also called {}\n", printable(quoted_choices(card.aliases)));
  };
  const auto fault = [](const SoundCard& card) { return card.fault + ", " + card.remedy; };
  for (const SoundCard& card : sound.cards())
    add(card, card.fault.empty() ? describe_outputs(sound, card) : fault(card));
  for (const SoundCard& card : sound.input_cards()) {
    add(card, card.fault.empty() ? counted(card.inputs, "input") + ", for --input-device"
                                 : "for --input-device, but " + fault(card));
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
