#include "devices/sound/audio_system.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <set>

#include "core/base/diagnostic.hpp"
#include "core/base/message_format.hpp"
#include "devices/sound/card_driver.hpp"
#include "devices/sound/driver_thread.hpp"
#include "devices/sound/sound_server.hpp"
#include "platform/stderr_silencer.hpp"

namespace animac {
namespace {

std::atomic<int> audio_system_count{0};
std::atomic<bool> holds_dead_jack{false};

SoundCards list_cards() {
  SoundCards devices;
  for (const AudioDevice& device : start_card_driver()) {
    if (holds_dead_jack && device.driver == "JACK") continue;
    if (device.outputs > 0) devices.outputs.push_back(device);
    if (device.inputs > 0) devices.inputs.push_back(device);
  }
  return devices;
}

bool is_playable(int rate_hz) {
  return rate_hz >= common_rates_hz.front() && rate_hz <= common_rates_hz.back();
}

void check_fit_for_scope(const AudioDevice& device) {
  device.check_usable();
  if (device.is_converter() && !device.is_for_listening) {
    throw Error(fmt::format("\"{}\" may resample or mix what it is given", device.name),
                "choose the card itself: `animac devices` lists them");
  }
}

bool opens_at(const AudioDevice& device, bool is_input, int channels, int rate_hz) {
  if (device.native_rates_hz && std::ranges::count(*device.native_rates_hz, rate_hz) == 0)
    return false;
  const StderrSilencer silencer;
  return call_driver([=] { return card_accepts(device, is_input, channels, rate_hz); });
}

// Every trial takes time and may click the card's relays, so there are as few as can be.
int best_server_rate_hz(const AudioDevice& device) {
  if constexpr (has_sound_servers) {
    const ServerRates top = try_server_rate(device, common_rates_hz.back());
    std::set<int, std::greater<>> candidates{top.card_hz, device.default_rate_hz};
    // PipeWire lands on the card's nearest rate, but PulseAudio falls back on its own default.
    if (device.driver != "PipeWire")
      candidates.insert(common_rates_hz.begin(), common_rates_hz.end() - 1);
    for (const int rate_hz : candidates) {
      if (is_playable(rate_hz) &&
          (top.are(rate_hz) || try_server_rate(device, rate_hz).are(rate_hz)))
        return rate_hz;
    }
    if (top.mixer_hz != top.card_hz && is_playable(top.card_hz)) {
      throw Error(fmt::format("{} would resample \"{}\" from {} to {} Hz", device.driver,
                              device.name, top.mixer_hz, top.card_hz),
                  server_rate_remedy(device));
    }
  }
  throw Error(fmt::format("\"{}\" runs at no rate from 44100 to 192000 Hz", device.name),
              "check its settings");
}

}  // namespace

void note_jack_death() noexcept {
  if (audio_system_count > 0) holds_dead_jack = true;
}

bool leads_to_card(const std::string& alias, const std::string& name) {
  const AudioDevice usual{.aliases = {"default", "pulse", "pipewire"}};
  if (!usual.has_alias(alias)) return false;
  try {
    const AudioSystem sound;
    return find_device(sound.devices(), name).has_alias(alias);
  } catch (const Error&) {
    return false;
  }
}

AudioSystem::AudioSystem() {
  const StderrSilencer silencer;
  devices_ = call_driver(list_cards, driver_timeout * 3 / 2);  // it opens every card in turn
  devices_ = call_driver([devices = devices_]() mutable {
    if constexpr (has_sound_servers) correct_alsa_cards(devices);
    return devices;
  });
  ++audio_system_count;
}

AudioSystem::~AudioSystem() {
  if (holds_dead_jack || !try_driver(stop_card_driver)) mark_driver_lost();
  --audio_system_count;
}

bool AudioSystem::accepts(const AudioDevice& device, int channels, int rate_hz) const {
  device.check_usable();
  if constexpr (has_sound_servers) {
    if (device.is_behind_server()) return try_server_rate(device, rate_hz).are(rate_hz);
  }
  return opens_at(device, false, channels_to_open(device, channels), rate_hz);
}

std::vector<int> AudioSystem::rates_hz(const AudioDevice& device, int channels) const {
  check_fit_for_scope(device);
  std::set<int> candidates(common_rates_hz.begin(), common_rates_hz.end());
  if (device.resamples) candidates.clear();
  if (is_playable(device.default_rate_hz)) candidates.insert(device.default_rate_hz);

  std::vector<int> rates;
  for (const int rate_hz : candidates) {
    if (accepts(device, channels, rate_hz)) rates.push_back(rate_hz);
  }
  return rates;
}

int AudioSystem::choose_rate_hz(const AudioDevice& device, int channels,
                                std::optional<int> wanted_hz) const {
  check_fit_for_scope(device);
  if (channels > device.outputs) {
    throw Error(fmt::format("\"{}\" has {} and the routing needs {}", device.name,
                            counted(device.outputs, "output"), channels),
                "choose others with --channels, or another card");
  }
  if (wanted_hz && accepts(device, channels, *wanted_hz)) return *wanted_hz;
  if (device.is_behind_server()) {
    const int best_hz = best_server_rate_hz(device);
    if (!wanted_hz) return best_hz;
    if constexpr (has_sound_servers) {
      throw Error(fmt::format("\"{}\" cannot run at {} Hz under {}", device.name, *wanted_hz,
                              device.driver),
                  fmt::format("use --rate {}; or, if the card has that rate, {}", best_hz,
                              server_rate_remedy(device)));
    }
  }

  const std::vector<int> rates = rates_hz(device, channels);
  if (rates.empty()) {
    throw Error(fmt::format("\"{}\" runs at no rate from 44100 to 192000 Hz", device.name),
                "check its settings, or " + device.remedy);
  }
  if (!wanted_hz) return rates.back();
  throw Error(fmt::format("\"{}\" cannot run at {} Hz", device.name, *wanted_hz),
              fmt::format("use --rate {}", fmt::join(rates, " or ")));
}

int AudioSystem::input_rate_hz(const AudioDevice& device, int channels, int preferred_hz) const {
  if (channels > device.inputs) {
    throw Error(fmt::format("\"{}\" has {} and input {} is asked for", device.name,
                            counted(device.inputs, "input"), channels),
                "use a lower one, or name another card with --input-device");
  }
  if (device.is_behind_server()) return device.default_rate_hz;
  std::vector<int> candidates{preferred_hz, device.default_rate_hz};
  candidates.insert(candidates.end(), common_rates_hz.begin(), common_rates_hz.end());
  for (const int rate_hz : candidates) {
    if (opens_at(device, true, channels, rate_hz)) return rate_hz;
  }
  throw Error(fmt::format("the inputs of \"{}\" would not open at any rate", device.name),
              "check its settings, or " + device.remedy);
}

}  // namespace animac
