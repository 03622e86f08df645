#include "devices/sound/alsa_devices.hpp"

#include <alsa/asoundlib.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace animac {
namespace {

template <class Thing, class Free>
std::unique_ptr<Thing, Free> owned(Thing* thing, Free free) {
  return {thing, free};
}

snd_pcm_stream_t direction(bool is_input) {
  return is_input ? SND_PCM_STREAM_CAPTURE : SND_PCM_STREAM_PLAYBACK;
}

std::string config_text(snd_config_t* config, const char* key) {
  snd_config_t* found = nullptr;
  char* text = nullptr;
  if (snd_config_search(config, key, &found) < 0 || snd_config_get_ascii(found, &text) < 0)
    return "";
  return owned(text, std::free).get();
}

// The title of each plug-in down to the last, which ALSA gives in no other way.
std::string plugin_chain(snd_pcm_t* pcm) {
  snd_output_t* output = nullptr;
  if (snd_output_buffer_open(&output) < 0) return "";
  const auto owner = owned(output, snd_output_close);
  snd_pcm_dump(pcm, output);
  char* text = nullptr;
  const std::size_t size = snd_output_buffer_string(output, &text);
  return {text, size};
}

// As the plug-ins choose it, where the environment overrules PipeWire's and stands in for Pulse's.
std::optional<std::string> configured_target(const std::string& name, bool is_input) {
  const auto variable = [](const char* key) {
    const char* value = std::getenv(key);
    return std::string(value != nullptr ? value : "");
  };
  snd_config_t* found = nullptr;
  if (snd_config_search_definition(snd_config, "pcm", name.c_str(), &found) < 0) return {};
  const auto definition = owned(found, snd_config_delete);
  const std::string type = config_text(found, "type");
  const std::string server = config_text(found, "server");
  if (type == "plug") return configured_target(config_text(found, "slave.pcm"), is_input);
  if (type == "pulse" && server.empty()) {
    const std::string device = config_text(found, "device");
    return device.empty() ? variable(is_input ? "PULSE_SOURCE" : "PULSE_SINK") : device;
  }
  if (type == "pipewire" && (server.empty() || server == "pipewire-0")) {
    std::string node = variable("PIPEWIRE_NODE");
    if (node.empty()) node = config_text(found, is_input ? "capture_node" : "playback_node");
    return node == "-1" ? "" : node;
  }
  return {};
}

}  // namespace

AlsaPlugin inspect_alsa_plugin(const std::string& name, bool is_input) {
  snd_pcm_t* pcm = nullptr;
  if (snd_pcm_open(&pcm, name.c_str(), direction(is_input),
                   SND_PCM_NONBLOCK | SND_PCM_NO_AUTO_RESAMPLE | SND_PCM_NO_AUTO_CHANNELS) < 0) {
    return {};
  }
  const auto owner = owned(pcm, snd_pcm_close);
  const std::string chain = plugin_chain(pcm);
  for (const char* server : {"PipeWire", "PulseAudio"}) {
    if (chain.find(server) != std::string::npos) return {server, configured_target(name, is_input)};
  }

  // These two convert whatever they are told.
  if (snd_pcm_type(pcm) == SND_PCM_TYPE_RATE || snd_pcm_type(pcm) == SND_PCM_TYPE_EXTPLUG)
    return {};
  snd_pcm_hw_params_t* limits = nullptr;
  snd_pcm_hw_params_alloca(&limits);
  unsigned channels = 0;
  if (snd_pcm_hw_params_any(pcm, limits) < 0 ||
      snd_pcm_hw_params_get_channels_max(limits, &channels) < 0) {
    return {};
  }
  AlsaPlugin plugin{.channels = static_cast<int>(std::min(channels, 1024U))};
  for (const int rate_hz : common_rates_hz) {
    if (snd_pcm_hw_params_test_rate(pcm, limits, rate_hz, 0) == 0)
      plugin.rates_hz.push_back(rate_hz);
  }
  return plugin;
}

std::vector<AudioDevice> busy_alsa_cards(bool is_input) {
  snd_ctl_card_info_t* card_info = nullptr;
  snd_ctl_card_info_alloca(&card_info);
  snd_pcm_info_t* info = nullptr;
  snd_pcm_info_alloca(&info);
  std::vector<AudioDevice> devices;
  for (int card = -1; snd_card_next(&card) == 0 && card >= 0;) {
    snd_ctl_t* control = nullptr;
    if (snd_ctl_open(&control, fmt::format("hw:{}", card).c_str(), 0) < 0) continue;
    const auto owner = owned(control, snd_ctl_close);
    if (snd_ctl_card_info(control, card_info) < 0) continue;
    for (int device = -1; snd_ctl_pcm_next_device(control, &device) == 0 && device >= 0;) {
      snd_pcm_info_set_device(info, device);
      snd_pcm_info_set_subdevice(info, 0);
      snd_pcm_info_set_stream(info, direction(is_input));
      if (snd_ctl_pcm_info(control, info) < 0 || snd_pcm_info_get_subdevices_avail(info) > 0)
        continue;
      const std::string hardware = fmt::format("hw:{},{}", card, device);
      devices.push_back(
          {.name = fmt::format("{}: {} ({})", snd_ctl_card_info_get_name(card_info),
                               snd_pcm_info_get_name(info), hardware),
           .driver = "ALSA",
           .hardware = hardware,
           .error = "busy",
           .remedy = fmt::format("quit the program that `fuser -v /dev/snd/pcmC{}D{}{}` names",
                                 card, device, is_input ? 'c' : 'p')});
    }
  }
  return devices;
}

}  // namespace animac
