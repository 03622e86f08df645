#include "devices/sound/sound_server.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "core/base/diagnostic.hpp"
#include "devices/sound/alsa_devices.hpp"
#include "devices/sound/server_connection.hpp"

namespace animac {
namespace {

// What the server has in one direction.
struct ServerSide {
  bool is_input = false;
  std::string driver;  // empty if no server answers
  std::string default_device;
  std::vector<ServerDevice> devices;
  std::vector<std::string> release_commands;  // one for each device
};

// The name goes into a command that the user may paste into a shell.
std::string shell_word(const std::string& name) {
  if (std::ranges::all_of(name, [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-';
      })) {
    return name;
  }
  std::string word = "'";
  for (const char c : name) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

std::array<ServerSide, 2> ask_server() {
  try {
    ServerConnection server;
    const ServerInfo info = server.info();
    const std::string driver = info.is_pipewire ? "PipeWire" : "PulseAudio";
    std::array sides{ServerSide{false, driver, info.default_sink, server.sinks()},
                     ServerSide{true, driver, info.default_source, server.sources()}};
    for (ServerSide& side : sides) {
      for (const ServerDevice& device : side.devices) {
        const std::string card = server.card_name(device.card);
        side.release_commands.push_back(
            card.empty() ? fmt::format("pactl suspend-{} {} 1", side.is_input ? "source" : "sink",
                                       shell_word(device.name))
                         : fmt::format("pactl set-card-profile {} off", shell_word(card)));
      }
    }
    return sides;
  } catch (const Error&) {
    return {ServerSide{.is_input = false}, ServerSide{.is_input = true}};
  }
}

AudioDevice card_of(const ServerDevice& device, const ServerSide& side) {
  const bool shares_description =
      std::ranges::count(side.devices, device.description, &ServerDevice::description) > 1;
  AudioDevice card{.name = shares_description ? device.name : device.description,
                   .driver = side.driver,
                   .default_rate_hz = device.rate_hz,
                   .hardware = device.hardware,
                   .volume_percent = device.volume_percent};
  (side.is_input ? card.inputs : card.outputs) = device.channels.channels;
  (side.is_input ? card.source : card.sink) = device.name;
  return card;
}

void add_own_inputs(AudioDevice& card, const ServerDevice& sink, const ServerSide& sources) {
  for (const ServerDevice& source : sources.devices) {
    const bool is_same_device = !sink.hardware.empty() && source.hardware == sink.hardware;
    const bool is_same_card = sink.card != PA_INVALID_INDEX && source.card == sink.card;
    if (!source.is_monitor && (is_same_device || (is_same_card && card.source.empty()))) {
      card.source = source.name;
      card.inputs = source.channels.channels;
    }
  }
}

// Says whether the plug-in has become an alias of one of `served`, which has a card for each
// device.
bool resolve_plugin(AudioDevice& card, const ServerSide& side, std::vector<AudioDevice>& served) {
  const AlsaPlugin plugin = inspect_alsa_plugin(card.name, side.is_input);
  if (plugin.channels > 0) {
    int& channels = side.is_input ? card.inputs : card.outputs;
    channels = std::min(channels, plugin.channels);
    card.native_rates_hz = plugin.rates_hz;
    card.resamples = false;
    if (!side.is_input && card.inputs > 0) {
      if (const int inputs = inspect_alsa_plugin(card.name, true).channels; inputs > 0)
        card.inputs = std::min(card.inputs, inputs);
    }
  }
  if (plugin.server.empty()) return false;

  const bool answers =
      plugin.server == "PipeWire" ? side.driver == "PipeWire" : !side.driver.empty();
  if (answers && plugin.target) {
    const std::string& target = plugin.target->empty() ? side.default_device : *plugin.target;
    for (std::size_t i = 0; i < side.devices.size(); ++i) {
      if (side.devices[i].name != target && std::to_string(side.devices[i].index) != target)
        continue;
      served[i].aliases.push_back(card.name);
      return true;
    }
  }
  card.error = fmt::format("a way into {} that leads to no known card", plugin.server);
  card.remedy = answers || plugin.server != "PipeWire"
                    ? "choose a card by its own name"
                    : "install and start pipewire-pulse, or choose a card by its own name";
  return false;
}

// PortAudio leaves out what it cannot open.
void add_busy_cards(std::vector<AudioDevice>& cards, const ServerSide& side) {
  const auto find = [&](const std::string& hardware) {
    return std::ranges::find(cards, hardware, &AudioDevice::hardware);
  };
  for (AudioDevice& card : busy_alsa_cards(side.is_input)) {
    if (find(card.hardware) == cards.end()) cards.push_back(std::move(card));
  }
  for (std::size_t i = 0; i < side.devices.size(); ++i) {
    const ServerDevice& device = side.devices[i];
    if (device.hardware.empty()) continue;
    if (find(device.hardware) == cards.end()) {
      cards.push_back({.name = device.hardware_name,
                       .driver = "ALSA",
                       .hardware = device.hardware,
                       .error = "busy"});
    }
    AudioDevice& card = *find(device.hardware);
    const bool is_busy = !card.error.empty();
    if (is_busy && device.is_suspended) continue;  // so the server is not what holds it
    if (is_busy) card.error = "busy: " + side.driver + " has it";
    card.remedy = fmt::format("free it with `{}`, or choose \"{}\"", side.release_commands[i],
                              card_of(device, side).full_name());
  }
}

}  // namespace

void correct_alsa_cards(SoundCards& cards) {
  const std::array<ServerSide, 2> sides = ask_server();
  for (const ServerSide& side : sides) {
    std::vector<AudioDevice> served;
    for (const ServerDevice& device : side.devices) {
      served.push_back(card_of(device, side));
      if (!side.is_input) add_own_inputs(served.back(), device, sides[1]);
    }

    std::vector<AudioDevice>& list = side.is_input ? cards.inputs : cards.outputs;
    for (AudioDevice& card : std::exchange(list, {})) {
      const bool is_plugin = card.driver == "ALSA" && card.hardware.empty();
      // Later PortAudios have a driver for the server, with the faults of ALSA's plug-ins.
      if (card.driver == "PulseAudio" || (is_plugin && resolve_plugin(card, side, served)))
        continue;
      list.push_back(std::move(card));
    }
    add_busy_cards(list, side);
    // Every sink has a monitor with its name, which would make each card's inputs ambiguous.
    for (std::size_t i = 0; i < served.size(); ++i) {
      if (!side.devices[i].is_monitor || !served[i].aliases.empty())
        list.push_back(std::move(served[i]));
    }
  }
}

}  // namespace animac
